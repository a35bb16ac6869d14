.format 1
.primitives output
.work_tape 1
.weight_count 100
.max_steps 1024
.task count
.examples sums

# A candidate of phase 3.
loop: JUMP loop
