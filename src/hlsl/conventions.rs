//! Every way in which glslang's HLSL and DXC's differ, by name.
//!
//! A row is `name: type = glslang's value, DXC's value`. Nothing else asks which tool is replaced.

use crate::{
    builtins::Conditions,
    options::HlslDialect,
    tree::{BindingPolicy, EvaluationOrder, Packing},
};

macro_rules! conventions {
    ($($(#[$reason:meta])* $name:ident: $ty:ty = $glslang:expr, $dxc:expr;)*) => {
        pub struct Conventions { $($(#[$reason])* pub $name: $ty,)* }

        impl Conventions {
            pub fn of(dialect: HlslDialect) -> &'static Self {
                match dialect {
                    HlslDialect::Glslang => &Self { $($name: $glslang,)* },
                    HlslDialect::Dxc => &Self { $($name: $dxc,)* },
                }
            }
        }
    };
}

conventions! {
    // What a shader computes.

    /// The language's year, unless an option gives one.
    default_year: u16 = 2018, 2021;
    /// Which rows of the tables exist.
    rows: Conditions = Conditions::GLSLANG, Conditions::DXC;
    /// DXC evaluates the right side of `a[i++] = i` first, as C++17 does.
    assignment_order: EvaluationOrder = EvaluationOrder::LeftFirst, EvaluationOrder::RightFirst;
    /// `uint + int64_t` is a `uint64_t`. In C, a wider signed type wins.
    unsigned_is_contagious: bool = false, true;
    /// `someUint + 5000000000` is a `uint`: the literal is cut to the type that it meets.
    literal_never_widens: bool = false, true;
    /// `-1 < 0xffffffff` is true: two literals are compared in 64 bits, as they are added.
    literals_compare_in_64_bits: bool = false, true;
    /// `sizeof(min16float)` is 2, also in an array. In a vector or a struct it counts 4 either way.
    lone_minimum_precision_is_short: bool = false, true;
    /// `1 << someUint` is a `uint`. In C, a shift's count has no say in its type.
    shifted_literal_follows_count: bool = false, true;
    /// Before HLSL 202x, `1UL` has 32 bits and `1.0h` is a `float`: a suffix names one type, to which
    /// the value is cut. From then on, `1L` has 64 bits.
    has_legacy_suffixes: bool = false, true;
    /// An intrinsic that can take an unqualified call's arguments gets the call, even if one of the
    /// source's functions fits better.
    intrinsic_beats_overloads: bool = false, true;
    /// `min` and `max` of a NaN give the other operand.
    min_max_ignore_nan: bool = false, true;
    /// Before HLSL 2021, the variables of a `for` stay in scope after it.
    leaks_loop_variables: bool = false, true;
    /// A local is in scope in its own initialiser, as in C.
    local_visible_in_initialiser: bool = false, true;
    /// `const int n = 4;` at global scope is a constant even without `static`, and not a uniform.
    const_global_is_constant: bool = true, false;
    /// `Sample` reads level 0 in a stage without derivatives, and is no error.
    samples_level_zero_without_derivatives: bool = true, false;
    /// In a workgroup, a quad operation alone arranges the threads as for derivatives.
    quad_operations_group_derivatives: bool = false, true;
    /// The third barycentric coordinate is what the other two leave of 1.
    recomputes_third_barycentric: bool = false, true;

    // What only one of them accepts.

    /// What [`super::restrictions`] checks is refused.
    enforces_restrictions: bool = false, true;
    /// A local may have the name of a parameter, or of the variable of the loop that it is in.
    locals_hide_their_heads: bool = true, false;
    /// A variable that has an intrinsic's name does not hide it from a call.
    intrinsics_show_through_variables: bool = true, false;
    /// An intrinsic's scalar parameter takes a vector, and a vector parameter a matrix.
    reshapes_intrinsic_arguments: bool = true, false;
    /// Of overloads that cost the same, the one with the nearest types is called.
    breaks_overload_ties: bool = true, false;
    /// `asuint` and its kin first convert an operand of another width by value.
    converts_bit_cast_operands: bool = true, false;
    /// `==` and `!=` compare structs and arrays as wholes.
    compares_aggregates: bool = true, false;
    /// A vector as a condition stands for its first component.
    truncates_conditions: bool = true, false;
    /// `x[0]` of a scalar is the scalar.
    indexes_scalars: bool = true, false;
    /// The arm of an `if` that a constant rules out is checked and then dropped, so it may use what
    /// the stage lacks, or call what has no body.
    drops_dead_arms: bool = false, true;
    /// A constant index is held against its array's length even in code that cannot be reached, and
    /// where only a part of the element is used, as in `a[9].x`.
    checks_every_subscript: bool = true, false;
    /// `1f` is a float.
    integer_takes_float_suffix: bool = true, false;
    /// Zeros fill what an initialiser list leaves out.
    zero_fills_short_lists: bool = true, false;
    /// A `string` without a value is empty.
    strings_default_to_empty: bool = true, false;
    /// A specialisation constant may be `static`.
    allows_static_spec_constants: bool = true, false;
    /// Two members of a struct may have one name.
    allows_repeated_members: bool = true, false;
    /// A texel may be a struct of up to four components.
    allows_struct_texels: bool = true, false;
    /// A storage image of `int` may have an unsigned format, and the other way round.
    allows_format_of_other_sign: bool = true, false;
    /// In `uint a : N`, a constant `N` is a width and not a semantic.
    allows_named_bit_widths: bool = false, true;
    /// The initialisers of members and of uniforms are dropped without a word.
    ignores_idle_initialisers: bool = true, false;
    /// An attribute that does not apply where it stands is dropped without a word.
    ignores_misplaced_attributes: bool = true, false;
    /// A compute shader may lack `numthreads`, and a hull shader its topology or its patch function.
    stage_attributes_are_optional: bool = true, false;
    /// A ray shader raises the version of SPIR-V that it needs, and is no error below it.
    allows_rays_before_spirv_1_4: bool = true, false;
    /// Each input and output needs a semantic of its own, which must suit its stage and its type.
    checks_semantics: bool = false, true;
    /// Either every input has a `vk::location`, or none has; likewise the outputs.
    locations_are_all_or_none: bool = false, true;
    /// Stated offsets need only suit a device that has `scalarBlockLayout`.
    offsets_assume_scalar_layout: bool = true, false;

    // The resources that an application sees.

    /// How sets and bindings are given.
    binding_policy: BindingPolicy = BindingPolicy::GLSLANG_HLSL, BindingPolicy::DXC;
    /// The default layouts of uniform and storage blocks.
    relaxed_packings: [Packing; 2] =
        [Packing::Glslang140, Packing::Glslang430], [Packing::Relaxed140, Packing::Relaxed430];
    /// DXC's scalar layout rounds the size of a struct up to its alignment, as C does.
    scalar_packing: Packing = Packing::Scalar, Packing::DirectXStructured;
    /// A struct in a byte-address buffer lies as in C, with each matrix in its declared order. To DXC
    /// its members are aligned as the layout flags say, and its matrices are column-major.
    packs_raw_structs: bool = true, false;
    /// An alias of a matrix keeps the order that a `#pragma pack_matrix` before it states.
    aliases_keep_pragma_order: bool = false, true;
    /// Loose uniforms without a `register(c…)` follow all that have one.
    unregistered_uniforms_go_last: bool = false, true;
    /// A `groupshared` variable inside a `cbuffer` is a member like any other.
    cbuffer_overrides_groupshared: bool = false, true;
    /// The resources of a global struct take consecutive bindings.
    split_globals_bind_in_a_row: bool = false, true;
    /// The counter of an append or consume buffer is bound even if nothing uses it.
    binds_idle_append_counters: bool = false, true;
    /// A counter is an `int` that is decremented by subtraction, and not a `uint`.
    counter_is_signed: bool = false, true;
    /// The `Depth` operand of a texture's type: 2 is "unknown".
    image_depth: u8 = 0, 2;
    /// An image of `half` or of a `min16` type has a 16-bit format.
    short_texels_have_short_formats: bool = false, true;
    /// An image of three components has the format of four, and not `Unknown`.
    pads_three_component_formats: bool = true, false;
    /// `-fspv-reflect` records each resource's type in `UserTypeGOOGLE`.
    reflects_user_types: bool = false, true;

    // The inputs and outputs that an application sees.

    /// A `uniform` parameter of an entry point is a loose uniform, and not an input.
    uniform_parameters_are_uniforms: bool = true, false;
    /// A struct's semantic overrides those of its members. To glslang only `SV_Target` does.
    outer_semantic_wins: bool = false, true;
    /// An array in a struct becomes a variable for each element.
    flattens_member_arrays: bool = true, false;
    /// A hull shader's outputs and a domain shader's inputs take locations in order of name.
    sorts_patch_varyings: bool = false, true;
    /// A mesh shader's outputs carry their interpolation.
    interpolates_mesh_outputs: bool = false, true;
    /// A geometry shader's outputs carry their interpolation.
    interpolates_geometry_outputs: bool = true, false;
    /// A vertex shader's integer outputs are `Flat`.
    integer_outputs_are_flat: bool = false, true;
    /// A clip or cull distance starts anew where it would straddle four floats, as in Direct3D.
    aligns_distances: bool = true, false;

    // Names.

    /// How the types and variables of blocks, and inputs and outputs, are named.
    naming: Naming = Naming::AfterSource, Naming::Prefixed;
    /// A global in a namespace is `N::name`, and not `name`.
    qualifies_global_names: bool = true, false;
    /// The block of loose uniforms.
    loose_block: &'static str = "$Global", "$Globals";
    /// The array in a structured buffer, or what a pointer points to.
    data_member: &'static str = "@data", "";
    /// A counter's block, and its member.
    counter_block: [&'static str; 2] = ["@count", "@count"], ["type.ACSBuffer.counter", "counter"];
    /// What stands before and after a buffer's name in its counter's.
    counter_affixes: [&'static str; 2] = ["", "@count"], ["counter.var.", ""];
    /// What stands before the name of the function that an entry point's wrapper calls.
    wrapped_prefix: &'static str = "@", "src.";
    /// The flag that names the entry point, for messages.
    entry_point_flag: &'static str = "-e", "-E";
    /// The flag that enables 16-bit types, for messages.
    short_types_flag: &'static str = "--hlsl-enable-16bit-types", "-enable-16bit-types";
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    /// `CB` with a nameless variable, `StructuredBuffer<T>`, `input.color`.
    AfterSource,
    /// `type.CB` with the variable `CB`, `type.StructuredBuffer.T`, `in.var.COLOR`.
    Prefixed,
}
