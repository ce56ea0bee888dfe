// Arithmetic and conversions whose instruction follows from a component type, for scalars, vectors and
// the types of inline SPIR-V alike.
#pragma once
#include <type_traits>
#include <vk/spirv.h>

namespace vk {
namespace __op {
template <class T, uint OfFloat, uint OfSigned, uint OfUnsigned = OfSigned>
static const uint choose = hlsl::__detail::is_float<T>::value ? OfFloat : hlsl::is_signed<T>::value ? OfSigned : OfUnsigned;

// Between integers, an instruction extends as its operand's sign says. Its result can be signed only if that is.
template <class From, class To>
static const uint resize = sizeof(From) == sizeof(To) ? Bitcast
    : sizeof(From) > sizeof(To) ? choose<To, 0, SConvert, UConvert>
    : choose<From, 0, SConvert, UConvert>;

template <class From, class To>
static const uint conversion = choose<From,
    choose<To, sizeof(From) == sizeof(To) ? CopyObject : FConvert, ConvertFToS, ConvertFToU>,
    choose<To, ConvertSToF, resize<From, To> >,
    choose<To, ConvertUToF, resize<From, To> > >;
}

namespace util {
template <class Component> struct ArithmeticSelector {
    template <class T> static T Negate(T a) { return __op::apply<__op::choose<Component, __op::FNegate, __op::SNegate>, T>(a); }
    template <class T> static T Add(T a, T b) { return __op::apply<__op::choose<Component, __op::FAdd, __op::IAdd>, T>(a, b); }
    template <class T> static T Sub(T a, T b) { return __op::apply<__op::choose<Component, __op::FSub, __op::ISub>, T>(a, b); }
    template <class T> static T Mul(T a, T b) { return __op::apply<__op::choose<Component, __op::FMul, __op::IMul>, T>(a, b); }
    template <class T> static T Div(T a, T b) {
        return __op::apply<__op::choose<Component, __op::FDiv, __op::SDiv, __op::UDiv>, T>(a, b);
    }
};

template <class From, class To> struct ConversionSelector {
    template <class Result> static Result Convert(From value) { return (Result)value; }
    template <class Result, int Size> static Result Convert(vector<From, Size> value) { return (Result)value; }
    template <class Result, class Operand> static Result Convert(Operand value) {
        return __op::apply<__op::conversion<From, To>, Result>(value);
    }
};
}
}
