#!/usr/bin/env bats
# Doing the course inside the dashboard.
# shellcheck disable=SC2154 # the helpers set the paths
load helpers

@test "a stage is read, run, hinted at, mended in the editor and reset" {
    start "VISUAL= EDITOR='cp solutions/01-mpi-hello/4-ring.c' ranklab tui"
    shows 'Lab 1: Ranks and messages'
    press j j j j
    shows 'Stage 1.4: ring'
    press r
    shows 'deadlock \(4 ranks'
    shows '[0-9]+ \| MPI_Send\(&token'
    press i
    shows 'Hint 1 of 3'
    press e
    shows 'Passed, for 10 points'
    shows '✓ 1.4 ring'
    shows ' 10/110 points'
    press Enter
    shows '─ Topology'
    shows '1.4 ring, 4 ranks'
    press 1 R n R
    shows 'Press y'
    cmp "$ring" solutions/01-mpi-hello/4-ring.c
    press y
    shows '· 1.4 ring'
    cmp "$ring" labs/01-mpi-hello/.starters/4-ring.c
    cmp .ranklab/backups/01-mpi-hello/4-ring.c.1 solutions/01-mpi-hello/4-ring.c
    press q
    is_restored_with 0
    exits 0 ranklab hint 1.4
    says 'Hint 2 of 3'
}

@test "saving any stage's file checks it" {
    start 'ranklab tui'
    shows 'Lab 1'
    echo 'not C' >labs/02-mpi-collectives/3-tree.c
    shows '✗ 2.3 broadcast tree'
    shows 'build: '
    solve 2.3
    shows '✓ 2.3 broadcast tree'
    press 4
    shows '8 ranks'
    shows ' tree │'
}

@test "a failed check says how to replay it, and wrong traffic is set beside the expected" {
    sed -E -f "$checkout/tests/mistakes/01-mpi-hello/4.wrong-traffic.straight-to-everyone.sed" \
        solutions/01-mpi-hello/4-ring.c >"$ring"
    exits 1 ranklab check 1.4
    says 'replay:     ranklab tui'
    start 'ranklab tui'
    shows 'wrong-traffic: rank 0 sends to rank 2'
    shows 'Enter replays 1.4 ring'
    press Enter
    shows '0 → 2: expected 0 B, actual 4 B'
    press h
    shows '0 → 1: expected 12 B, actual 4 B'
}

@test "a broken lab.ini is named, and the dashboard goes on" {
    sed -i 's/^topology = ring/topology = torus/' labs/01-mpi-hello/lab.ini
    start 'ranklab tui'
    shows 'must be ring'
    press 2
    shows 'no run to show yet'
}

@test "a real kernel's counters and costliest warp are shown" {
    cat >strided.cu <<'END'
__global__ void strided(float *out)
{
    __shared__ float tile[32 * 4];
    tile[4 * threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[2 * threadIdx.x] = tile[4 * (31 - threadIdx.x)];
}
int main(void)
{
    float *out;
    cudaMalloc(&out, 256);
    strided<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    return cudaFree(out);
}
END
    start 'ranklab run --tui strided.cu'
    shows 'Asks one bank for 4 words: 3 extra passes'
    shows '▸ +6 │'
    press w
    shows 'Fetches 8 sectors of 32 bytes, and uses 50%'
}
