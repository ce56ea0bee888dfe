// run: dxc -spirv -T cs_6_0 -fspv-target-env=vulkan1.2 -Fc -
struct Mesh { vk::BufferPointer<uint> visits; uint count; };
RWByteAddressBuffer meshes;

// A pointer is eight bytes of plain data.
[numthreads(1, 1, 1)]
void main() {
    Mesh mesh = meshes.Load<Mesh>(16);
    mesh.visits.Get() = mesh.count;
    meshes.Store(32, mesh);
}
