// run: dxc -spirv -T lib_6_8 -fspv-target-env=vulkan1.3
// Only the records of an input whose type starts with `RW` can be written.
struct Work { uint count; uint get() { return count; } };

[shader("node"), NodeLaunch("thread")]
void reader(ThreadNodeInputRecord<Work> input) { input.Get().count = input.Get().get(); }

[shader("node"), NodeLaunch("coalescing"), numthreads(8, 1, 1)]
void gatherer([MaxRecords(8)] GroupNodeInputRecords<Work> inputs) { inputs[1].count++; }

[shader("node"), NodeLaunch("thread")]
void writer(RWThreadNodeInputRecord<Work> input) { input.Get().count = 1; }
