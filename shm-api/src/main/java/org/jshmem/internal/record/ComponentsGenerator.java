package org.jshmem.internal.record;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_MethodHandle;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_VarHandle;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_double;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/**
 * Generates the {@link Components} of a record class. The hidden class keeps a {@code VarHandle} for each field, and the
 * constructor's handle, in static final fields. The JIT therefore compiles it as it would code written by hand, and the
 * record need not be public. Combining method handles would be as fast, but takes several times as long to set up.
 *
 * <p>Fields are read, and not accessors, so none of the program's code runs while a message is half written.
 */
final class ComponentsGenerator {
    private static final ClassDesc SELF = ClassDesc.of("org.jshmem.internal.record.Generated");
    private static final ClassDesc COMPONENTS = ClassDesc.of(Components.class.getName());
    private static final ClassDesc BYTES = ClassDesc.of(Bytes.class.getName());
    private static final ClassDesc HASH = ClassDesc.of(Hash.class.getName());
    private static final ClassDesc BYTE_ARRAY = CD_byte.arrayType();
    private static final ClassDesc OBJECT_ARRAY = CD_Object.arrayType();
    private static final int CONSTANT = ClassFile.ACC_PRIVATE | ClassFile.ACC_STATIC | ClassFile.ACC_FINAL;

    /** A keyword, so no component has this name. */
    private static final String CONSTRUCTOR = "new";

    private static final ClassValue<Components> GENERATED = new ClassValue<>() {
        @Override
        protected Components computeValue(Class<?> type) {
            try {
                return new ComponentsGenerator(type).generate();
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("cannot reach the components of " + type.getName(), e);
            }
        }
    };

    private final Class<?> type;
    private final RecordComponent[] components;

    /** Each component's type as the generated code names it: a primitive or {@code Object}. */
    private final ClassDesc[] erased;

    /** A primitive's offset in bytes, or a reference's index. */
    private final int[] places;

    private ComponentsGenerator(Class<?> type) {
        this.type = type;
        components = type.getRecordComponents();
        erased = new ClassDesc[components.length];
        places = new int[components.length];
        for (int i = 0, offset = 0, references = 0; i < components.length; i++) {
            Class<?> declared = components[i].getType();
            if (declared.isPrimitive()) {
                erased[i] = ClassDesc.ofDescriptor(declared.descriptorString());
                places[i] = offset;
                offset += Primitive.named(declared).bytes;
            } else {
                erased[i] = CD_Object;
                places[i] = references++;
            }
        }
    }

    static Components of(Class<?> record) {
        return GENERATED.get(record);
    }

    private Components generate() throws ReflectiveOperationException {
        ComponentsGenerator.class.getModule().addReads(type.getModule());
        MethodHandles.Lookup inside = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
        Object[] handles = new Object[components.length + 1];
        Class<?>[] parameters = new Class<?>[components.length];
        for (int i = 0; i < components.length; i++) {
            parameters[i] = components[i].getType();
            handles[i] = inside.findVarHandle(type, components[i].getName(), parameters[i]);
        }
        MethodHandle constructor = inside.findConstructor(type, MethodType.methodType(void.class, parameters));
        handles[components.length] = constructor.asType(constructor.type().erase());
        byte[] classFile = ClassFile.of().build(SELF, this::writeClass);
        MethodHandles.Lookup generated =
                MethodHandles.lookup().defineHiddenClassWithClassData(classFile, handles, true);
        return (Components) generated.lookupClass().getDeclaredConstructor().newInstance();
    }

    private void writeClass(ClassBuilder out) {
        out.withSuperclass(COMPONENTS).withFlags(ClassFile.ACC_FINAL);
        for (RecordComponent component : components) {
            out.withField(component.getName(), CD_VarHandle, CONSTANT);
        }
        out.withField(CONSTRUCTOR, CD_MethodHandle, CONSTANT);
        out.withMethodBody(CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::writeInitializer);
        out.withMethodBody(INIT_NAME, MTD_void, 0, ComponentsGenerator::writeConstructor);
        out.withMethodBody(
                "putPrimitives",
                MethodTypeDesc.of(CD_void, CD_Object, BYTE_ARRAY, CD_int),
                0,
                this::writePutPrimitives);
        out.withMethodBody(
                "hashPrimitives", MethodTypeDesc.of(CD_long, CD_Object, CD_long), 0, this::writeHashPrimitives);
        out.withMethodBody("reference", MethodTypeDesc.of(CD_Object, CD_Object, CD_int), 0, this::writeReference);
        out.withMethodBody(
                "construct", MethodTypeDesc.of(CD_Object, BYTE_ARRAY, CD_int, OBJECT_ARRAY), 0, this::writeConstruct);
    }

    /** {@code Object[] handles = classData(); x = (VarHandle) handles[0]; ...} */
    private void writeInitializer(CodeBuilder code) {
        code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
                .ldc(DEFAULT_NAME)
                .ldc(OBJECT_ARRAY)
                .invokestatic(
                        CD_MethodHandles,
                        "classData",
                        MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
                .checkcast(OBJECT_ARRAY);
        for (int i = 0; i < components.length; i++) {
            code.dup().loadConstant(i).aaload().checkcast(CD_VarHandle);
            code.putstatic(SELF, components[i].getName(), CD_VarHandle);
        }
        code.loadConstant(components.length).aaload().checkcast(CD_MethodHandle);
        code.putstatic(SELF, CONSTRUCTOR, CD_MethodHandle).return_();
    }

    private static void writeConstructor(CodeBuilder code) {
        code.aload(0).invokespecial(COMPONENTS, INIT_NAME, MTD_void).return_();
    }

    /** {@code Bytes.put(to, at + 0, (long) x.get(record)); ...} */
    private void writePutPrimitives(CodeBuilder code) {
        for (int i = 0; i < components.length; i++) {
            if (erased[i].isPrimitive()) {
                code.aload(2).iload(3).loadConstant(places[i]).iadd();
                loadComponent(code, i);
                code.invokestatic(BYTES, "put", MethodTypeDesc.of(CD_void, BYTE_ARRAY, CD_int, erased[i]));
            }
        }
        code.return_();
    }

    /** {@code return Hash.add(Hash.add(hash, (long) x.get(record)), ...);} */
    private void writeHashPrimitives(CodeBuilder code) {
        code.lload(2);
        for (int i = 0; i < components.length; i++) {
            if (erased[i].isPrimitive()) {
                TypeKind kind = TypeKind.from(erased[i]).asLoadable();
                ClassDesc widest = kind == TypeKind.FLOAT || kind == TypeKind.DOUBLE ? CD_double : CD_long;
                loadComponent(code, i);
                code.conversion(kind, TypeKind.from(widest));
                code.invokestatic(HASH, "add", MethodTypeDesc.of(CD_long, CD_long, widest));
            }
        }
        code.lreturn();
    }

    /** {@code switch (index) { case 0: return name.get(record); ... default: return null; }} */
    private void writeReference(CodeBuilder code) {
        List<SwitchCase> cases = new ArrayList<>();
        for (int i = 0; i < components.length; i++) {
            if (!erased[i].isPrimitive()) {
                cases.add(SwitchCase.of(places[i], code.newLabel()));
            }
        }
        Label none = code.newLabel();
        code.iload(2).lookupswitch(none, cases);
        for (int i = 0; i < components.length; i++) {
            if (!erased[i].isPrimitive()) {
                code.labelBinding(cases.get(places[i]).target());
                loadComponent(code, i);
                code.areturn();
            }
        }
        code.labelBinding(none).aconst_null().areturn();
    }

    /** {@code return constructor.invokeExact(Bytes.getLong(primitives, at + 0), references[0], ...);} */
    private void writeConstruct(CodeBuilder code) {
        code.getstatic(SELF, CONSTRUCTOR, CD_MethodHandle);
        for (int i = 0; i < components.length; i++) {
            if (erased[i].isPrimitive()) {
                String getter = Primitive.named(components[i].getType()).getter;
                code.aload(1).iload(2).loadConstant(places[i]).iadd();
                code.invokestatic(BYTES, getter, MethodTypeDesc.of(erased[i], BYTE_ARRAY, CD_int));
            } else {
                code.aload(3).loadConstant(places[i]).aaload();
            }
        }
        code.invokevirtual(CD_MethodHandle, "invokeExact", MethodTypeDesc.of(CD_Object, erased));
        code.areturn();
    }

    /** Pushes a component of the record, which is the method's first parameter. */
    private void loadComponent(CodeBuilder code, int index) {
        code.getstatic(SELF, components[index].getName(), CD_VarHandle).aload(1);
        code.invokevirtual(CD_VarHandle, "get", MethodTypeDesc.of(erased[index], CD_Object));
    }
}
