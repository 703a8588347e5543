package org.jshmem.check;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_void;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.classfile.attribute.StackMapTableAttribute;
import java.lang.classfile.instruction.ArrayLoadInstruction;
import java.lang.classfile.instruction.ArrayStoreInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LineNumber;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The agent that rewrites the program's classes as they load. Each call of the library tells {@link Site} its line, and
 * each access to an array of numbers tells {@link ArrayWatch}. The added code has no branch and leaves the stack as it
 * was, so a method's own stack maps stay true, and no other class has to be looked at.
 */
public final class Instrumenter implements ClassFileTransformer {
    private static final ClassDesc SITE = ClassDesc.of(Site.class.getName());
    private static final ClassDesc WATCH = ClassDesc.of(ArrayWatch.class.getName());
    private static final MethodTypeDesc ENTER = MethodTypeDesc.of(CD_void, CD_int);
    private static final MethodTypeDesc LEAVE = MethodTypeDesc.of(CD_void);
    private static final MethodTypeDesc ELEMENT = MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int);
    private static final MethodTypeDesc RANGE =
            MethodTypeDesc.of(CD_void, CD_Object, CD_int, CD_int, CD_boolean, CD_int);

    private static final String API = "org/jshmem/";
    private static final Set<String> LIBRARY = Set.of("internal", "atomics", "heap", "check", "profile", "launcher");

    /** Calls that are frequent and touch nothing. */
    private static final Set<String> INERT = Set.of("on", "at", "slice", "length", "pe", "myPe", "nPes", "world");

    /** The methods of {@code Arrays} that use all of their first argument, or the range that follows it. */
    private static final Set<String> WRITERS = Set.of("fill", "setAll", "sort");

    private static final Set<String> READERS = Set.of("toString", "hashCode", "stream", "copyOfRange");

    private final ClassFile classFiles =
            ClassFile.of(ClassFile.StackMapsOption.DROP_STACK_MAPS, ClassFile.ShortJumpsOption.FAIL_ON_SHORT_JUMPS);

    private Instrumenter() {}

    /** The JVM calls this, on the main thread. */
    public static void premain(String options, Instrumentation instrumentation) {
        Site.leave(); // Site's initialiser notes the main thread.
        instrumentation.addTransformer(new Instrumenter());
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] bytes) {
        if (name == null || isLibrary(name) || !seesChecker(loader)) {
            return null;
        }
        // With the arrays watched a method may grow too long. One that does either way is left to the stack walk.
        for (boolean arrays : new boolean[] {true, false}) {
            try {
                return rewrite(classFiles.parse(bytes), arrays);
            } catch (IllegalArgumentException _) {
                // Too long: try the next way.
            }
        }
        return null;
    }

    private byte @Nullable [] rewrite(ClassModel type, boolean arrays) {
        String name = type.thisClass().asInternalName().replace('/', '.');
        String source = type.findAttribute(Attributes.sourceFile())
                .map(file -> file.sourceFile().stringValue())
                .orElse("Unknown Source");
        return classFiles.transformClass(type, (builder, member) -> {
            if (member instanceof MethodModel method && needsRewriting(method, arrays)) {
                String place = name + "." + method.methodName().stringValue() + "(" + source;
                builder.transformMethod(method, (rewritten, part) -> {
                    if (part instanceof CodeModel code) {
                        rewritten.transformCode(code, new Rewriter(code, place, arrays));
                    } else {
                        rewritten.with(part);
                    }
                });
            } else {
                builder.with(member);
            }
        });
    }

    private static boolean needsRewriting(MethodModel method, boolean arrays) {
        for (CodeElement element : method.code().map(CodeModel::elementList).orElse(List.of())) {
            if (callsLibrary(element) || (arrays && touchesArray(element))) {
                return true;
            }
        }
        return false;
    }

    private static boolean callsLibrary(CodeElement element) {
        if (!(element instanceof InvokeInstruction call) || call.opcode() != Opcode.INVOKEVIRTUAL) {
            return false;
        }
        String owner = call.owner().asInternalName();
        // A mailbox's calls run the program's handlers, and make no access of their own.
        return owner.startsWith(API)
                && owner.indexOf('/', API.length()) < 0
                && !owner.startsWith(API + "Mailbox")
                && !INERT.contains(call.name().stringValue());
    }

    private static boolean touchesArray(CodeElement element) {
        return switch (element) {
            case ArrayLoadInstruction load -> isNumber(load.typeKind());
            case ArrayStoreInstruction store -> isNumber(store.typeKind());
            case InvokeInstruction call
            when call.opcode() == Opcode.INVOKESTATIC -> {
                String name = call.name().stringValue();
                yield call.owner().name().equalsString("java/util/Arrays")
                        ? (WRITERS.contains(name) || READERS.contains(name))
                                && call.type().stringValue().matches("\\(\\[[BSIJFD].*")
                        : call.owner().name().equalsString("java/lang/System") && name.equals("arraycopy");
            }
            default -> false;
        };
    }

    private static boolean isNumber(TypeKind kind) {
        return kind != TypeKind.REFERENCE && kind != TypeKind.CHAR;
    }

    private static boolean isLibrary(String name) {
        if (!name.startsWith(API)) {
            return false;
        }
        int slash = name.indexOf('/', API.length());
        return slash < 0 || LIBRARY.contains(name.substring(API.length(), slash));
    }

    /**
     * Whether the added calls would link in that loader's classes. The loader has to be asked, since a plug-in's loader
     * may hide its parent's classes, or have copies of its own. Calls from such classes get their lines by a stack walk.
     */
    @SuppressWarnings("ReferenceEquality")
    private static boolean seesChecker(@Nullable ClassLoader loader) {
        if (loader == null || loader == ClassLoader.getPlatformClassLoader()) {
            return false;
        }
        try {
            return Class.forName(Site.class.getName(), false, loader) == Site.class
                    && Class.forName(ArrayWatch.class.getName(), false, loader) == ArrayWatch.class;
        } catch (ClassNotFoundException | RuntimeException | LinkageError refused) {
            return false;
        }
    }

    /** Rewrites one method's code. */
    private static final class Rewriter implements CodeTransform {
        private final CodeModel code;
        private final String place;
        private final boolean arrays;
        private int line = -1;

        Rewriter(CodeModel code, String place, boolean arrays) {
            this.code = code;
            this.place = place;
            this.arrays = arrays;
        }

        @Override
        public void accept(CodeBuilder builder, CodeElement element) {
            if (element instanceof LineNumber number) {
                line = number.line();
            }
            if (callsLibrary(element)) {
                builder.loadConstant(site()).invokestatic(SITE, "enter", ENTER);
                builder.with(element).invokestatic(SITE, "leave", LEAVE);
                return;
            }
            if (arrays && touchesArray(element)) {
                watch(builder, element);
            }
            builder.with(element);
        }

        @Override
        public void atEnd(CodeBuilder builder) {
            code.findAttribute(Attributes.stackMapTable())
                    .ifPresent(maps -> builder.with(StackMapTableAttribute.of(maps.entries())));
        }

        private void watch(CodeBuilder builder, CodeElement element) {
            if (element instanceof InvokeInstruction call) {
                watchCall(builder, call);
            } else if (element instanceof ArrayStoreInstruction store) {
                // From array, index, value to array, index, value, array, index.
                if (store.typeKind().slotSize() == 2) {
                    builder.dup2_x2().pop2().dup2_x2();
                } else {
                    builder.dup_x2().pop().dup2_x1();
                }
                builder.loadConstant(site()).invokestatic(WATCH, "store", ELEMENT);
            } else {
                builder.dup2().loadConstant(site()).invokestatic(WATCH, "load", ELEMENT);
            }
        }

        /** Keeps the arguments in new locals meanwhile. */
        private void watchCall(CodeBuilder builder, InvokeInstruction call) {
            List<ClassDesc> types = call.typeSymbol().parameterList();
            int[] locals = new int[types.size()];
            for (int i = locals.length - 1; i >= 0; i--) {
                locals[i] = builder.allocateLocal(TypeKind.from(types.get(i)));
                builder.storeLocal(TypeKind.from(types.get(i)), locals[i]);
            }
            boolean writes = WRITERS.contains(call.name().stringValue());
            if (call.name().equalsString("arraycopy")) {
                touch(builder.aload(locals[0]).iload(locals[1]).iload(locals[4]), false);
                touch(builder.aload(locals[2]).iload(locals[3]).iload(locals[4]), true);
            } else if (locals.length >= 3) {
                touch(
                        builder.aload(locals[0])
                                .iload(locals[1])
                                .iload(locals[2])
                                .iload(locals[1])
                                .isub(),
                        writes);
            } else {
                touch(builder.aload(locals[0]).iconst_0().loadConstant(Integer.MAX_VALUE), writes);
            }
            for (int i = 0; i < locals.length; i++) {
                builder.loadLocal(TypeKind.from(types.get(i)), locals[i]);
            }
        }

        private void touch(CodeBuilder builder, boolean write) {
            builder.loadConstant(write ? 1 : 0).loadConstant(site()).invokestatic(WATCH, "touch", RANGE);
        }

        private int site() {
            return Site.of(place + (line < 0 ? "" : ":" + line) + ")").number;
        }
    }
}
