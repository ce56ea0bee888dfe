// run: dxc -spirv -T ps_6_0 -Wall
int sometimes(int a) { if (a) return 1; }
int breaks(int a) { for (;;) { if (a) break; return 1; } }
int last_case(int a) { switch (a) { case 0: return 1; default: a++; } }

int ladder(int a) { if (a > 1) return 2; else if (a) return 1; else return 0; }
int endless(int a) { while (true) { if (a++ > 3) return a; switch (a) { case 0: break; } } }
int once(int a) { do { return a; } while (a); }
int cases(int a) { switch (a) { case 0: a++; default: return a; } }
int constant(int a) { if (1 < 2) return a; }

float4 colours[2];
float main() : SV_Target { return colours[2].x; }
