"""Random compute programs whose results the languages define exactly.

Every variable is initialised, every index is in range, every loop is counted, and floats hold only
small whole numbers. A call is a statement of its own, so the order of evaluation cannot matter.
A program reads zeros from its buffer, which no compiler can know, and writes its results there.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

RESULT_WORDS = 48
ZERO_WORD = 63


@dataclass(frozen=True)
class Type:
    glsl: str
    hlsl: str = ""
    # What follows a value to name each part, and the part's type.
    parts: tuple[tuple[str, "Type"], ...] = ()
    length: int = 0  # of an array, which `glsl` then names the element of


def vector(glsl: str, hlsl: str, component: Type, size: int) -> Type:
    return Type(glsl, hlsl, tuple((f".{name}", component) for name in "xyzw"[:size]))


def array(element: Type, length: int) -> Type:
    return Type(element.glsl, element.hlsl, tuple((f"[{i}]", element) for i in range(length)), length)


UINT, INT, FLOAT, BOOL = Type("uint"), Type("int"), Type("float"), Type("bool")
UINT_VECTORS = [vector(f"uvec{size}", f"uint{size}", UINT, size) for size in (2, 3, 4)]
FLOAT2 = vector("vec2", "float2", FLOAT, 2)
MATRIX = Type("mat2", "float2x2", (("[0]", FLOAT2), ("[1]", FLOAT2)))
INNER = Type("Inner", parts=((".a", UINT), (".v", UINT_VECTORS[1]), (".b", BOOL)))
OUTER = Type("Outer", parts=((".i", INT), (".inner", INNER), (".list", array(UINT, 2))))
PASSABLE = [UINT, UINT, UINT, INT, FLOAT, BOOL, *UINT_VECTORS, FLOAT2, MATRIX, INNER, OUTER]
STORABLE = [*PASSABLE, array(UINT, 4), array(UINT_VECTORS[0], 2), array(INNER, 2)]


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type
    writable: bool = True


@dataclass(frozen=True)
class Function:
    name: str
    result: Type | None
    parameters: list[tuple[str, Variable]]


@dataclass(frozen=True)
class Context:
    """Where a statement stands."""

    depth: int
    result: Type | None
    in_loop: bool = False
    can_return: bool = True


@dataclass
class Generator:
    rng: random.Random
    is_hlsl: bool
    variables: list[Variable] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    names: int = 0
    buffer: str = "words"

    def fresh(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"

    def chance(self, percent: int) -> bool:
        return self.rng.randrange(100) < percent

    def pick(self, *choices: Callable[[], str]) -> str:
        return self.rng.choice(choices)()

    def spell(self, ty: Type) -> str:
        return ty.hlsl if self.is_hlsl and ty.hlsl else ty.glsl

    def declaration(self, variable: Variable) -> str:
        length = variable.type.length
        return f"{self.spell(variable.type)} {variable.name}" + f"[{length}]" * bool(length)

    # Expressions

    def place(self, wanted: Type, writable: bool = False, depth: int = 1) -> str | None:
        """A variable of that type, or a part of one."""
        for _ in range(12 if self.variables else 0):
            variable = self.rng.choice(self.variables)
            text, ty = variable.name, variable.type
            while ty != wanted and ty.parts:
                suffix, part = self.rng.choice(ty.parts)
                if depth > 0 and (ty.length or ty in UINT_VECTORS) and self.chance(20):
                    suffix = f"[{self.value(UINT, depth - 1)} % {len(ty.parts)}u]"
                elif ty in UINT_VECTORS and wanted in UINT_VECTORS and len(wanted.parts) <= len(ty.parts):
                    suffix, part = "." + "".join(self.rng.sample("xyzw"[: len(ty.parts)], len(wanted.parts))), wanted
                text, ty = text + suffix, part
            if ty == wanted and (variable.writable or not writable):
                return text
        return None

    def literal(self, ty: Type) -> str:
        number = self.rng.choice([0, 0, 1, 1, 2, 3, 5, 8, 15])
        if ty == UINT:
            return f"{self.rng.choice([number, number, 0xFFFFFFFF, self.rng.getrandbits(32)])}u"
        if ty == BOOL:
            return self.rng.choice(["true", "false"])
        return f"({self.rng.choice([number, -number])}{'.0' * (ty == FLOAT)})"

    def value(self, ty: Type, depth: int = 3) -> str:
        if (depth <= 0 or self.chance(30)) and self.chance(85) and (found := self.place(ty, depth=depth)):
            return found
        if ty.length:
            return self.place(ty, depth=0) or "pair"
        if ty.parts and ty not in UINT_VECTORS:
            return self.chance(50) and self.place(ty, depth=depth) or self.construct(ty, depth - 1)
        if depth <= 0:
            return self.construct(ty, 0) if ty.parts else self.literal(ty)
        if self.chance(12):
            return f"({self.value(BOOL, depth - 1)} ? {self.value(ty, depth - 1)} : {self.value(ty, depth - 1)})"
        rules = {UINT: self.unsigned, INT: self.signed, FLOAT: self.real, BOOL: self.truth}
        return rules[ty](depth - 1) if ty in rules else self.vector(ty, depth - 1)

    def construct(self, ty: Type, depth: int) -> str:
        parts = ", ".join(self.value(part, depth) for _, part in ty.parts)
        return f"make{ty.glsl}({parts})" if ty in (INNER, OUTER) else f"{self.spell(ty)}({parts})"

    def binary(self, ty: Type, operators: str, depth: int) -> str:
        left = self.value(ty, depth)
        right = left if self.chance(5) else self.value(ty, depth)
        return f"({left} {self.rng.choice(operators.split())} {right})"

    def unsigned(self, depth: int) -> str:
        def one() -> str:
            return self.value(UINT, depth)

        return self.pick(
            lambda: self.binary(UINT, "+ - * & | ^", depth),
            lambda: self.binary(UINT, "+ - * ^", depth),
            lambda: f"({one()} {self.rng.choice(['/', '%'])} ({one()} | 1u))",
            lambda: f"({one()} {self.rng.choice(['<<', '>>'])} ({one()} & 31u))",
            lambda: f"{self.rng.choice(['min', 'max'])}({one()}, {one()})",
            lambda: f"(~{one()})",
            lambda: f"uint({self.value(self.rng.choice([INT, BOOL]), depth)})",
            lambda: f"({self.buffer}[{ZERO_WORD}] + {self.literal(UINT)})",
            lambda: self.word(),
            lambda: f"{self.value(self.rng.choice(UINT_VECTORS), depth)}.{self.rng.choice('xy')}",
        )

    def signed(self, depth: int) -> str:
        return self.pick(
            lambda: self.binary(INT, "& | ^", depth),
            lambda: f"int({self.value(UINT, depth)})",
            lambda: f"int({self.value(FLOAT, depth)})",
            lambda: f"({self.value(INT, depth)} >> {self.rng.randrange(32)})",
            lambda: f"({self.value(INT, depth)} / {self.rng.choice([1, 2, 7])})",
            lambda: f"{self.rng.choice(['min', 'max'])}({self.value(INT, depth)}, {self.value(INT, depth)})",
        )

    def real(self, depth: int) -> str:
        def small(text: str) -> str:
            return f"clamp({text}, -100.0, 100.0)"

        return self.pick(
            lambda: small(self.binary(FLOAT, "+ - *", depth)),
            lambda: small(f"dot({self.value(FLOAT2, depth)}, {self.value(FLOAT2, depth)})"),
            lambda: f"float({self.value(UINT, depth)} & 15u)",
            lambda: f"(-{self.value(FLOAT, depth)})",
        )

    def truth(self, depth: int) -> str:
        return self.pick(
            lambda: self.binary(self.rng.choice([UINT, UINT, INT, FLOAT]), "< <= > >= == !=", depth),
            lambda: f"(({self.value(UINT, depth)} & {1 << self.rng.randrange(4)}u) == 0u)",
            lambda: self.binary(BOOL, "&& || == !=", depth),
            lambda: f"(!{self.value(BOOL, depth)})",
        )

    def vector(self, ty: Type, depth: int) -> str:
        source, size = self.rng.choice(UINT_VECTORS), len(ty.parts)
        swizzle = "".join(self.rng.choices("xyzw"[: len(source.parts)], k=size))
        joined = [UINT, UINT_VECTORS[size - 3] if size > 2 else UINT]
        self.rng.shuffle(joined)
        return self.pick(
            lambda: self.binary(ty, "+ * ^ &", depth),
            lambda: self.construct(ty, depth),
            lambda: f"{self.value(source, depth)}.{swizzle}",
            lambda: f"{self.spell(ty)}({', '.join(self.value(part, depth) for part in joined)})",
        )

    def word(self) -> str:
        """A word of the buffer. Few are used, so that accesses often meet."""
        return f"{self.buffer}[{self.value(UINT, 0)} % 4u]" if self.chance(30) else f"{self.buffer}[{self.rng.randrange(4)}]"

    # Statements

    def initialiser(self, ty: Type, depth: int) -> str:
        return "{" + ", ".join(self.value(part, depth) for _, part in ty.parts) + "}" if ty.length else self.value(ty, depth)

    def declare(self, ty: Type, value: str | None = None) -> str:
        variable = Variable(self.fresh("v"), ty)
        text = f"{self.declaration(variable)} = {value or self.initialiser(ty, 2)};"
        self.variables.append(variable)
        return text

    def assign(self) -> str:
        ty = self.rng.choice(PASSABLE)
        target = self.place(ty, writable=True)
        operator = self.rng.choice(["=", "+=", "^="]) if ty == UINT or ty in UINT_VECTORS else "="
        return f"{target} {operator} {self.value(ty)};" if target else self.declare(ty)

    def record(self, ty: Type, text: str) -> str:
        """Mixes each scalar of a value into a word of the results."""
        if ty.parts:
            return " ".join(self.record(part, text + suffix) for suffix, part in ty.parts)
        word = f"{self.buffer}[{self.rng.randrange(RESULT_WORDS)}]"
        return f"{word} = {word} * 31u + uint({f'int({text})' if ty == FLOAT else text});"

    def call(self) -> str:
        if not self.functions:
            return self.assign()
        function = self.rng.choice(self.functions)
        arguments, before = [self.buffer] * self.is_hlsl, []
        for direction, parameter in function.parameters:
            if direction == "in":
                arguments.append(self.value(parameter.type, 1))
            else:
                before.append(self.declare(parameter.type))
                arguments.append(self.variables[-1].name)
        call = f"{function.name}({', '.join(arguments)})"
        return " ".join([*before, self.declare(function.result, call) if function.result else f"{call};"])

    def jump(self, at: Context) -> str:
        leave = [f"return {self.value(at.result, 2) if at.result else ''};"] * at.can_return
        jumps = leave + ["break;", "continue;"] * at.in_loop
        return f"if ({self.value(BOOL, 2)}) {{ {self.assign_locally() * self.chance(40)} {self.rng.choice(jumps)} }}" if jumps else ""

    def assign_locally(self) -> str:
        outer = len(self.variables)
        text = self.assign()
        del self.variables[outer:]
        return text

    def loop(self, at: Context) -> str:
        counter = self.fresh("i")
        bound = f"{self.rng.randrange(4)}u" if self.chance(60) else f"({self.buffer}[{ZERO_WORD}] + {self.rng.randrange(4)}u)"
        self.variables.append(Variable(counter, UINT, writable=False))
        body = self.block(Context(at.depth - 1, at.result, True, at.can_return))
        self.variables.pop()
        return self.pick(
            lambda: f"for (uint {counter} = 0u; {counter} < {bound}; {counter}++) {body}",
            lambda: f"uint {counter} = 0u; while ({counter}++ < {bound}) {body}",
            lambda: f"uint {counter} = 0u; do {body} while (++{counter} < {bound});",
            lambda: f"uint {counter} = 2u; do {body} while (false);",
        )

    def switch(self, at: Context) -> str:
        labels = [f"case {value}u:" for value in self.rng.sample(range(4), self.rng.randint(1, 3))]
        if self.chance(60):
            labels.insert(self.rng.randint(0, len(labels)), "default:")
        inner = Context(at.depth - 1, at.result, at.in_loop, at.can_return)
        cases = (f"{label} {self.block(inner)} {'break;' * self.chance(75)}" for label in labels)
        return f"switch ({self.value(UINT, 2)} & 3u) {{\n" + "\n".join(cases) + "\n}"

    def branch(self, at: Context) -> str:
        inner = Context(at.depth - 1, at.result, at.in_loop, at.can_return)
        otherwise = f" else {self.block(inner)}" if self.chance(50) else ""
        return f"if ({self.value(BOOL)}) {self.block(inner)}{otherwise}"

    def statement(self, at: Context) -> str:
        simple: list[Callable[[], str]] = [
            *[self.assign] * 4,
            lambda: self.declare(self.rng.choice(STORABLE)),
            lambda: f"{self.word()} = {self.value(UINT)};",
            lambda: self.record(UINT, self.value(UINT)),
            lambda: self.jump(at),
            self.call,
        ]
        nested: list[Callable[[], str]] = [lambda: self.branch(at)] * 2 + [lambda: self.loop(at), lambda: self.switch(at)]
        return self.pick(*simple, *nested * (at.depth > 0))

    def block(self, at: Context, count: int = 0, ending: Callable[[], str] = str) -> str:
        outer = len(self.variables)
        lines = [self.statement(at) for _ in range(count or self.rng.randint(1, 3))] + [ending()]
        del self.variables[outer:]
        return "{\n" + "".join(f"{line}\n" for line in lines if line) + "}"

    # Declarations

    def function(self) -> str:
        result = self.rng.choice([*PASSABLE, None, None])
        directions = self.rng.choices(["in", "in", "inout", "out"], k=self.rng.randrange(4))
        parameters = [(direction, Variable(self.fresh("p"), self.rng.choice(PASSABLE))) for direction in directions]
        # In HLSL the buffer is a parameter, which only legalisation can make valid.
        outer, self.buffer = len(self.variables), "passed" if self.is_hlsl else "words"
        start = "".join(f"{p.name} = {self.value(p.type, 1)}; " for direction, p in parameters if direction == "out")
        self.variables += [parameter for _, parameter in parameters]
        body = self.block(Context(2, result), self.rng.randint(2, 5), lambda: f"return {self.value(result)};" if result else "")
        del self.variables[outer:]
        self.buffer = "words"
        self.functions.append(Function(self.fresh("f"), result, parameters))
        listed = ["RWStructuredBuffer<uint> passed"] * self.is_hlsl
        listed += [f"{direction} {self.declaration(parameter)}" for direction, parameter in parameters]
        return f"{self.spell(result) if result else 'void'} {self.functions[-1].name}({', '.join(listed)}) {{ {start}{body[1:]}"

    def struct(self, ty: Type) -> str:
        members = [Variable(suffix[1:], part) for suffix, part in ty.parts]
        fields = "".join(f"{self.declaration(member)}; " for member in members)
        parameters = ", ".join(self.declaration(member) for member in members)
        stores = "".join(f"s.{member.name} = {member.name}; " for member in members)
        return f"struct {ty.glsl} {{ {fields}}};\n{ty.glsl} make{ty.glsl}({parameters}) {{ {ty.glsl} s; {stores}return s; }}"

    def program(self) -> str:
        if self.is_hlsl:
            lines = ["RWStructuredBuffer<uint> words : register(u0);"]
        else:
            lines = ["#version 450", "layout(binding = 0, std430) buffer Words { uint words[]; };"]
        lines += [self.struct(INNER), self.struct(OUTER)]
        pair = Variable("pair", array(UINT, 2))
        lines.append(f"{'static ' * self.is_hlsl}{self.declaration(pair)} = {{1u, 2u}};")
        lines.append(f"{'static ' * self.is_hlsl}uint counter = 7u;")
        lines.append(f"{'groupshared' if self.is_hlsl else 'shared'} uint common_word;")
        self.variables += [pair, Variable("counter", UINT), Variable("common_word", UINT)]
        lines += [self.function() for _ in range(self.rng.randrange(4))]
        lines.append("[numthreads(1, 1, 1)]" if self.is_hlsl else "layout(local_size_x = 1) in;")
        start = [self.declare(self.rng.choice(STORABLE)) for _ in range(4)]
        body = self.block(Context(3, None, can_return=self.chance(10)), 8, self.record_all)
        return "\n".join([*lines, "void main() {", "common_word = 3u;", *start, body, "}\n"])

    def record_all(self) -> str:
        return "\n".join(self.record(variable.type, variable.name) for variable in self.variables)


def generate(seed: int, is_hlsl: bool) -> str:
    return Generator(random.Random(seed), is_hlsl).program()
