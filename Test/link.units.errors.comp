// run: -l include/second-unit.comp
#version 450
layout(local_size_x = 2) in;
layout(binding = 1) buffer Results { int result[]; };
float total;
int table[2];
void fill() {}
void absent();
void main() { absent(); }
