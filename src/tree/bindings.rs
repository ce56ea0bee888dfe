//! What a front end tells the linker about bindings, and about what may be linked.

/// The letter of an HLSL register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    ConstantBuffer,
    /// Direct3D 9's `c` and `i`, which place a loose uniform.
    Constant,
    Sampler,
    ShaderResource,
    UnorderedAccess,
}

impl RegisterClass {
    const LETTERS: [(char, Self); 6] = [
        ('b', Self::ConstantBuffer),
        ('c', Self::Constant),
        ('i', Self::Constant),
        ('s', Self::Sampler),
        ('t', Self::ShaderResource),
        ('u', Self::UnorderedAccess),
    ];

    /// From a letter in lower case.
    pub fn of(letter: char) -> Option<Self> {
        Some(Self::LETTERS.iter().find(|row| row.0 == letter)?.1)
    }

    pub fn letter(self) -> char {
        Self::LETTERS
            .iter()
            .find(|row| row.1 == self)
            .map_or('c', |row| row.0)
    }
}

/// Where a descriptor's binding comes from, if not from a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindingSource {
    /// The binding is the register's number, before any shift.
    Register(RegisterClass),
    /// The block of loose uniforms, which a flag may place.
    LooseUniforms,
    /// All the views of one heap share a binding, which a flag may give.
    Heap(Heap),
}

/// In the order in which they take free bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Heap {
    Resources,
    Samplers,
    Counters,
}

/// How a unit's resources get their bindings: as in the tool that it was written for.
#[derive(Clone, Copy, Debug, Default)]
pub struct BindingPolicy {
    /// A resource without a binding gets one whether or not an option asks for that.
    pub binds_all: bool,
    /// Shifts go by the letter of a register, and leave alone what has none.
    pub shifts_registers_only: bool,
    /// Free bindings go out in order of declaration, also to resources that nothing uses. A counter
    /// that nothing uses does not exist.
    pub binds_in_declaration_order: bool,
    /// Once one register is bound by a flag, every resource must be.
    pub register_flags_are_exhaustive: bool,
}

impl BindingPolicy {
    pub const GLSLANG_HLSL: Self = Self {
        binds_all: true,
        shifts_registers_only: false,
        binds_in_declaration_order: false,
        register_flags_are_exhaustive: false,
    };
    pub const DXC: Self = Self {
        binds_all: true,
        shifts_registers_only: true,
        binds_in_declaration_order: true,
        register_flags_are_exhaustive: true,
    };
}

/// What the language of a unit leaves to the linker. HLSL, the default, leaves none of this.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkPolicy {
    /// Several units may make up one stage.
    pub joins_units: bool,
    /// Only a whole stage need state its execution modes, and define the functions that it calls.
    pub checks_whole_stage: bool,
    /// Stages must agree on the variables and blocks that have one name.
    pub matches_by_name: bool,
    /// A variable may lack a location, for an option to give it one.
    pub assigns_locations: bool,
}
