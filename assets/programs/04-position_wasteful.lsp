.format 1
.primitives output
.work_tape 1000
.weight_count 100
.max_steps 1048576
.task position
.examples sums

# Takes a new cell each lap.
loop: ALLOCATE 1
      INCREMENT -1
      OUTPUT -1
      JUMP loop
