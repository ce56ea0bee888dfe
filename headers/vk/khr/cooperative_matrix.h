// The matrices of SPV_KHR_cooperative_matrix, whose elements the threads of a scope hold together.
#pragma once
#if __SPIRV_MAJOR_VERSION__ == 1 && __SPIRV_MINOR_VERSION__ < 6
#error cooperative matrices need SPIR-V 1.6: pass `-fspv-target-env=vulkan1.3`
#endif
#include <vk/opcode_selector.h>

namespace vk {
namespace __op {
// Loads and stores of a buffer's element, the same with a scope, and those through a pointer.
template <class Matrix, class T> [[vk::ext_instruction(CooperativeMatrixLoadKHR)]]
Matrix load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <class Matrix, class T> [[vk::ext_instruction(CooperativeMatrixLoadKHR)]]
Matrix load([[vk::ext_reference]] T first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class Matrix, class Pointer> [[vk::ext_instruction(CooperativeMatrixLoadKHR)]]
Matrix load_at(Pointer first, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <class Matrix, class T> [[vk::ext_instruction(CooperativeMatrixStoreKHR)]]
void store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access);
template <class Matrix, class T> [[vk::ext_instruction(CooperativeMatrixStoreKHR)]]
void store([[vk::ext_reference]] T first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);
template <class Matrix, class Pointer> [[vk::ext_instruction(CooperativeMatrixStoreKHR)]]
void store_at(Pointer first, Matrix value, uint layout, uint stride, [[vk::ext_literal]] uint access, uint scope);

template <class A, class B, class C> [[vk::ext_instruction(CooperativeMatrixMulAddKHR)]]
C multiply_add(A a, B b, C c, [[vk::ext_literal]] uint operands);

static const uint coherent_read = MemoryAccessMakePointerVisibleMask | MemoryAccessNonPrivatePointerMask;
static const uint coherent_write = MemoryAccessMakePointerAvailableMask | MemoryAccessNonPrivatePointerMask;

// What an unsigned integer is widened to on its way to a wider signed one. Any other conversion is one step.
template <class From, class To, uint Op = conversion<From, To> > struct first_step { using type = To; };
template <class From> struct first_step<From, int, UConvert> { using type = uint; };
template <class From> struct first_step<From, int64_t, UConvert> { using type = uint64_t; };
}

namespace khr {
template <class ComponentType, Scope scope, uint rows, uint columns, CooperativeMatrixUse use>
struct CooperativeMatrix {
    using SpirvMatrixType = SpirvOpaqueType<__op::TypeCooperativeMatrixKHR, ComponentType, integral_constant<uint, scope>,
        integral_constant<uint, rows>, integral_constant<uint, columns>, integral_constant<uint, use> >;
    using __Arithmetic = util::ArithmeticSelector<ComponentType>;

    static const bool hasSignedIntegerComponentType = hlsl::__detail::is_int<ComponentType>::value;

    [[vk::ext_extension("SPV_KHR_cooperative_matrix"), vk::ext_capability(/* CooperativeMatrixKHR */ 6022)]]
    [[vk::ext_capability(/* VulkanMemoryModel */ 5345)]]
    SpirvMatrixType _matrix;

    static CooperativeMatrix __of(SpirvMatrixType value) {
        CooperativeMatrix wrapped;
        wrapped._matrix = value;
        return wrapped;
    }

    // Every element is `value`, which all the threads must agree on.
    static CooperativeMatrix Splat(ComponentType value) {
        return __of(__op::apply<__op::CompositeConstruct, SpirvMatrixType>(value));
    }

    // How many elements this thread holds, and each of them.
    static uint GetLength() {
        SpirvMatrixType any;
        return any.Length;
    }
    ComponentType Get(uint index) { return _matrix[index]; }
    void Set(ComponentType value, uint index) { _matrix[index] = value; }

    // All of these work on each element alone.
    template <class To> CooperativeMatrix<To, scope, rows, columns, use> cast() {
        using Between = typename __op::first_step<ComponentType, To>::type;
        using First = CooperativeMatrix<Between, scope, rows, columns, use>;
        using Result = CooperativeMatrix<To, scope, rows, columns, use>;
        const First first = First::__of(__op::apply<__op::conversion<ComponentType, Between>, First::SpirvMatrixType>(_matrix));
        static const uint finish = hlsl::is_same<Between, To>::value ? __op::CopyObject : __op::Bitcast;
        return Result::__of(__op::apply<finish, Result::SpirvMatrixType>(first._matrix));
    }
    CooperativeMatrix negate() { return __of(__Arithmetic::Negate(_matrix)); }
    CooperativeMatrix operator+(CooperativeMatrix right) { return __of(__Arithmetic::Add(_matrix, right._matrix)); }
    CooperativeMatrix operator-(CooperativeMatrix right) { return __of(__Arithmetic::Sub(_matrix, right._matrix)); }
    CooperativeMatrix operator*(CooperativeMatrix right) { return __of(__Arithmetic::Mul(_matrix, right._matrix)); }
    CooperativeMatrix operator/(CooperativeMatrix right) { return __of(__Arithmetic::Div(_matrix, right._matrix)); }
    CooperativeMatrix operator*(ComponentType factor) {
        return __of(__op::apply<__op::MatrixTimesScalar, SpirvMatrixType>(_matrix, factor));
    }

    // `access` has bits of `MemoryAccessMask`. An access to `groupshared` memory is coherent in its workgroup, and a
    // `Coherent` one in its queue family.
    template <uint access, CooperativeMatrixLayout layout, class T>
    static CooperativeMatrix Load(WorkgroupSpirvPointer<T> first, uint stride) {
        return __of(__op::load_at<SpirvMatrixType>(first, layout, stride, access | __op::coherent_read, ScopeWorkgroup));
    }
    template <uint access, CooperativeMatrixLayout layout, class T>
    static CooperativeMatrix Load(StructuredBuffer<T> data, uint index, uint stride) {
        return __of(__op::load<SpirvMatrixType>(data[index], layout, stride, access));
    }
    template <uint access, CooperativeMatrixLayout layout, class T>
    static CooperativeMatrix Load(RWStructuredBuffer<T> data, uint index, uint stride) {
        return __of(__op::load<SpirvMatrixType>(data[index], layout, stride, access));
    }
    template <uint access, CooperativeMatrixLayout layout, class T>
    static CooperativeMatrix CoherentLoad(RWStructuredBuffer<T> data, uint index, uint stride) {
        return __of(__op::load<SpirvMatrixType>(data[index], layout, stride, access | __op::coherent_read, ScopeQueueFamily));
    }

    template <uint access, CooperativeMatrixLayout layout, class T> void Store(WorkgroupSpirvPointer<T> first, uint stride) {
        __op::store_at(first, _matrix, layout, stride, access | __op::coherent_write, ScopeWorkgroup);
    }
    template <uint access, CooperativeMatrixLayout layout, class T> void Store(RWStructuredBuffer<T> data, uint index, uint stride) {
        __op::store(data[index], _matrix, layout, stride, access);
    }
    template <uint access, CooperativeMatrixLayout layout, class T>
    void CoherentStore(RWStructuredBuffer<T> data, uint index, uint stride) {
        __op::store(data[index], _matrix, layout, stride, access | __op::coherent_write, ScopeQueueFamily);
    }

    // The same with no `access`.
    template <CooperativeMatrixLayout layout, class Pointer> static CooperativeMatrix Load(Pointer first, uint stride) {
        return Load<0, layout>(first, stride);
    }
    template <CooperativeMatrixLayout layout, class Data> static CooperativeMatrix Load(Data data, uint index, uint stride) {
        return Load<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, class Data> static CooperativeMatrix CoherentLoad(Data data, uint index, uint stride) {
        return CoherentLoad<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, class Pointer> void Store(Pointer first, uint stride) {
        Store<0, layout>(first, stride);
    }
    template <CooperativeMatrixLayout layout, class Data> void Store(Data data, uint index, uint stride) {
        Store<0, layout>(data, index, stride);
    }
    template <CooperativeMatrixLayout layout, class Data> void CoherentStore(Data data, uint index, uint stride) {
        CoherentStore<0, layout>(data, index, stride);
    }
};

// The three places in `a * b + c`.
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixA = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAKHR>;
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixB = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixBKHR>;
template <class T, Scope scope, uint rows, uint columns>
using CooperativeMatrixAccumulator = CooperativeMatrix<T, scope, rows, columns, CooperativeMatrixUseMatrixAccumulatorKHR>;

// The bits that say that `a`, `b`, `c` and the result are signed.
template <class T> static const uint __signs = hlsl::__detail::is_int<T>::value ? 0xf : 0;

template <class T, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, depth> a, CooperativeMatrixB<T, scope, depth, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    return c.__of(__op::multiply_add(a._matrix, b._matrix, c._matrix, __signs<T>));
}

template <class T, Scope scope, uint rows, uint columns, uint depth>
CooperativeMatrixAccumulator<T, scope, rows, columns> cooperativeMatrixSaturatingMultiplyAdd(
    CooperativeMatrixA<T, scope, rows, depth> a, CooperativeMatrixB<T, scope, depth, columns> b,
    CooperativeMatrixAccumulator<T, scope, rows, columns> c) {
    static const uint operands = __signs<T> | CooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    return c.__of(__op::multiply_add(a._matrix, b._matrix, c._matrix, operands));
}
}
}
