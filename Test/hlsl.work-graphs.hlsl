// run: dxc -spirv -T lib_6_8 -fspv-target-env=vulkan1.3 -Fc -
struct [NodeTrackRWInputSharing] Tile { uint2 grid : SV_DispatchGrid; bool isVisible; };
struct Item { uint value; };
RWStructuredBuffer<uint> sums;

// One function serves outputs whose payloads have different types in the module.
void send(NodeOutput<Item> output, uint value) {
    ThreadNodeOutputRecords<Item> records = output.GetThreadNodeOutputRecords(1);
    records.Get().value = value;
    records.OutputComplete();
}

[Shader("node"), NodeIsProgramEntry, NodeMaxDispatchGrid(8, 8, 1), NumThreads(4, 1, 1)]
void split(uint thread : SV_GroupIndex, RWDispatchNodeInputRecord<Tile> tile,
           [MaxRecords(8), NodeID("gather", 2)] NodeOutput<Item> first,
           [MaxRecordsSharedWith(first), NodeArraySize(3), AllowSparseNodes] NodeOutputArray<Item> others,
           EmptyNodeOutput done) {
    send(first, tile.Get().isVisible);
    if (others[thread].IsValid()) {
        send(others[thread], GetRemainingRecursionLevels());
    }
    done.GroupIncrementOutputCount(tile.FinishedCrossGroupSharing());
}

[Shader("node"), NodeLaunch("coalescing"), NodeID("gather", 2), NumThreads(1, 1, 1)]
void gather([MaxRecords(16)] GroupNodeInputRecords<Item> items) {
    sums[0] = items[items.Count() - 1].value;
}

[Shader("node"), NodeLaunch("thread"), NodeShareInputOf("gather", 2)]
void observe(ThreadNodeInputRecord<Item> item) {
    sums[1] = item.Get().value;
}
