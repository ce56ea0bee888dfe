"""Random compute programs that only HLSL can say, and whose results DXC defines exactly.

They mix scalar types freely, and have methods, operators, templates, overloads, bit-fields, `inout`
on locals and on shared memory, side effects in assignments, and matrices in a buffer. Floats stay
small, non-negative multiples of a quarter, so that no conversion overflows and no sum rounds.
"""

import random
from dataclasses import dataclass, field

THREADS = 4
WORDS_PER_THREAD = 6
INTEGERS = ["int", "uint", "int64_t", "uint64_t"]
FLOATS = ["float", "half", "double"]
LAYOUTS = ["", "-fvk-use-dx-layout", "-fvk-use-gl-layout", "-fvk-use-scalar-layout", "-Zpr"]

PRELUDE = """
template <typename T> T tame(T x) { return floor(min(x, 31) * 4) / 4; }
template <typename T> T twice(T x) { return x + x; }
template <typename A, typename B> B second(A a, B b) { return b + (B)(a != 0); }
template <typename T> void exchange(inout T a, inout T b) { T old = a; a = b; b = old; }
template <typename T> struct Width { static uint of() { return sizeof(T); } };
template <> struct Width<uint> { static uint of() { return 1; } };
template <typename T> struct Width<vector<T, 2> > { static uint of() { return 100 + Width<T>::of(); } };
template <typename T> uint width(T x) { return Width<T>::of(); }
template <uint N> struct Sum { static uint of() { return N + Sum<N - 1>::of(); } };
template <> struct Sum<0> { static uint of() { return 0; } };
uint kind(int) { return 1; }
uint kind(float) { return 2; }
uint kind(uint2) { return 3; }
uint kind(float3) { return 4; }
void mix(inout uint sum, uint value) { sum = sum * 31 + value; }
uint fold(uint64_t x) { return uint(x) ^ uint(x >> 32) * 7; }
struct Tile { uint cells[4]; int2 pairs[4]; };
groupshared Tile tile;
void claim(inout uint cells[4], uint lane, uint value) { cells[lane] = value; }
uint share(inout Tile shared_, uint lane, uint value) {
    GroupMemoryBarrierWithGroupSync();
    claim(shared_.cells, lane, value);
    shared_.pairs[lane].y = value + lane;
    GroupMemoryBarrierWithGroupSync();
    return shared_.cells[(lane + 1) % 4] + shared_.pairs[(lane + 2) % 4].y;
}
"""


@dataclass(frozen=True)
class Place:
    text: str
    scalar: str


@dataclass
class Generator:
    rng: random.Random
    places: list[Place] = field(default_factory=list)
    # The counters, whose methods can be called.
    objects: list[str] = field(default_factory=list)

    def place(self, scalars: list[str]) -> Place:
        return self.rng.choice([place for place in self.places if place.scalar in scalars])

    def integer(self, depth: int) -> str:
        """Of any integer type. It has no side effect."""
        rng = self.rng
        if depth == 0:
            return self.place(INTEGERS).text
        left = self.integer(depth - 1)
        right = rng.choice([self.integer(depth - 1)] * 3 + ["3", "7u", "-5", "0x40000001", "true"])
        forms = [
            lambda: f"({left} {rng.choice('+-*&|^')} {right})",
            lambda: f"({right} {rng.choice('+-*')} {left})",
            lambda: f"({left} / (({right} & 7) + 1))",
            lambda: f"(({left} & 255) % (({right} & 7) + 1))",
            lambda: f"(~{left})",
            lambda: f"({rng.choice([left, '1', '5'])} {rng.choice(['<<', '>>'])} ({left} & 31))",
            lambda: f"({self.condition(depth - 1)} ? {left} : {right})",
            lambda: f"{rng.choice(['min', 'max'])}({left}, {right})",
            lambda: f"({rng.choice(INTEGERS)}){rng.choice([left, self.real(depth - 1)])}",
            lambda: f"twice({left})",
            lambda: f"second({self.real(depth - 1)}, {left})",
            lambda: f"width({rng.choice([left, self.real(depth - 1), f'({left}).xx'])})",
            lambda: f"kind({self.place(['int', 'uint', 'float', 'half']).text}{rng.choice(['', ' .xx', ' .xxx'])})",
            lambda: f"({left} + Sum<{rng.randint(1, 9)}>::of())",
            lambda: f"{rng.choice(self.objects)}.weigh({left})" if self.objects else left,
            lambda: f"dot({rng.choice(['int', 'uint'])}2({left}, {right}), int2(3, 5))",
        ]
        return rng.choice(forms)()

    def real(self, depth: int) -> str:
        rng = self.rng
        if depth == 0:
            return self.place(FLOATS).text
        left = self.real(depth - 1)
        right = rng.choice([self.real(0), "0.25", "1.5f", "2", f"({self.integer(depth - 1)} & 7)"])
        forms = [
            f"({left} {rng.choice('+*')} {right})",
            f"{rng.choice(['min', 'max'])}({left}, {right})",
            f"tame({left})",
            f"({self.condition(0)} ? {left} : {right})",
        ]
        return rng.choice(forms)

    def condition(self, depth: int) -> str:
        operand = self.rng.choice([self.integer, self.integer, self.real])
        return f"({operand(depth)} {self.rng.choice(['<', '>=', '==', '!='])} {operand(depth)})"

    def value_for(self, place: Place) -> str:
        return f"tame({self.real(2)})" if place.scalar in FLOATS else self.integer(2)

    def statement(self) -> str:
        rng = self.rng
        target, whole = self.place(INTEGERS + FLOATS), self.place(INTEGERS)
        counter, other = rng.sample(self.objects, 2)
        first, second = rng.sample(range(4), 2)
        forms = [
            lambda: f"{target.text} = {self.value_for(target)};",
            lambda: f"{whole.text} {rng.choice('+-*&|^')}= {self.integer(1)};",
            lambda: f"{whole.text}{rng.choice(['++', '--'])};",
            lambda: f"mix(sum, fold({self.integer(3)}));",
            lambda: f"mix(sum, 4 * {self.real(2)});",
            lambda: f"list[step++ % 4] {rng.choice(['=', '+=', '^='])} step + {self.integer(1)};",
            lambda: f"exchange(list[{first}], list[{second}]);",
            lambda: f"{counter}.add({self.integer(1)});",
            lambda: f"{counter} = {counter} + {other};",
            lambda: f"mix(sum, {counter}[{self.integer(1)} & 1]);",
            lambda: f"mix(sum, ((Base){counter}).weigh(sizeof(Bits)));",
            lambda: f"mix(sum, share(tile, lane, {self.integer(1)}));",
            lambda: f"if {self.condition(1)} {target.text} = {self.value_for(target)};",
            lambda: f"for (uint i = 0; i < 3; ++i) mix(list[i], {self.integer(1)} + i);",
        ]
        return rng.choice(forms)()

    def matrix_statement(self, name: str, rows: int, columns: int) -> str:
        rng = self.rng
        row, column, value = rng.randrange(rows), rng.randrange(columns), f"tame({self.real(1)})"
        values = ", ".join(f"{value} + {at}" for at in range(rows * columns))
        return rng.choice(
            [
                f"{name} = float{rows}x{columns}({values});",
                f"{name}[{row}] += {value};",
                f"{name}[zero + {row}][zero + {column}] = {value};",
                f"{name}._m{row}{column} += {name}._{rows}{columns};",
                f"{name}._m00_m{rows - 1}{columns - 1} = float2({value}, 3);",
                f"mix(sum, mul({name}, (float{columns})2)[{row}] * 4);",
                f"mix(sum, transpose({name})[{column}][{row}] * 4);",
                f"exchange({name}[0], {name}[1]);",
            ]
        )

    def declare(self, name: str) -> list[tuple[str, str]]:
        """One variable or member of each scalar type, some of them vectors."""
        declared = []
        for at, scalar in enumerate(INTEGERS + FLOATS):
            size = self.rng.choice(["", "", "2"])
            declared.append((f"{scalar}{size}", f"{name}{at}"))
            self.places += [Place(f"{name}{at}{part}", scalar) for part in ([".x", ".y"] if size else [""])]
        return declared

    def structs(self) -> list[str]:
        rng = self.rng
        fields = [(rng.choice(["int", "uint", "uint"]), f"f{at}", rng.randint(2, 20)) for at in range(rng.randint(2, 5))]
        members = " ".join(f"{ty} {name};" for ty, name in self.declare("m"))
        lines = [
            f"struct Bits {{ {' '.join(f'{ty} {name} : {width};' for ty, name, width in fields)} }};",
            f"struct Base {{ {members}",
            f"    uint weigh(uint by) {{ return fold({self.integer(2)}) + by; }} }};",
            "struct Counter : Base { uint count;",
            f"    void add(int by) {{ count += weigh(by); {self.place(INTEGERS).text} += {self.integer(1)}; }}",
            "    uint operator[](uint at) { return at ? count : weigh(1); }",
            "    Counter operator+(Counter other) { Counter made = this; made.add(other.count); return made; } };",
        ]
        self.places = [Place(f"{owner}.{it.text}", it.scalar) for it in self.places for owner in "ab"]
        self.places += [Place(f"bits.{name}", ty) for ty, name, _ in fields]
        self.objects = ["a", "b"]
        return lines

    def program(self) -> str:
        rng = self.rng
        lines = [PRELUDE, *self.structs()]
        matrices = [(f"m{at}", rng.randint(2, 4), rng.randint(2, 4)) for at in range(2)]
        orders = ["", "row_major ", "column_major "]
        members = " ".join(f"{rng.choice(orders)}float{rows}x{columns} {name};" for name, rows, columns in matrices)
        lines += [
            f"struct Data {{ uint zero; {members} uint words[{THREADS * WORDS_PER_THREAD}]; }};",
            "[[vk::binding(0)]] RWStructuredBuffer<Data> data;",
            f"[numthreads({THREADS}, 1, 1)] void main(uint lane : SV_GroupIndex) {{",
            "uint zero = data[0].zero, sum = 0, step = zero, list[4] = { 1, 2, 3, lane };",
            "Counter a = (Counter)(lane + 1), b = (Counter)2; Bits bits = (Bits)0;",
            *(f"{ty} {name} = {rng.randint(0, 9)}{rng.choice(['', ' + zero', ' + lane'])};" for ty, name in self.declare("v")),
        ]
        for word in range(WORDS_PER_THREAD):
            lines += [self.statement() for _ in range(5)]
            name, rows, columns = rng.choice(matrices)
            lines.append(f"if (lane == 0) {{ {self.matrix_statement(f'data[0].{name}', rows, columns)} }}")
            lines.append(f"data[0].words[lane * {WORDS_PER_THREAD} + {word}] = sum + list[{word % 4}] + fold({self.integer(1)});")
        return "\n".join([*lines, "}", ""])


def generate(seed: int) -> tuple[str, list[str]]:
    """A program, and the flags that it is compiled with."""
    rng = random.Random(seed)
    layout = rng.choice(LAYOUTS)
    return Generator(rng).program(), ["-spirv", "-T", "cs_6_6", "-no-warnings", "-fspv-target-env=vulkan1.2", *layout.split()]
