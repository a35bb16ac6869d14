.format 1
.primitives indexed
.work_tape 1000
.weight_count 100
.max_steps 1048576
.task position
.examples sums

# The 1997 paper's solution.
loop: ALLOCATE 1
      INCREMENT -1
      WRITE_WEIGHT -1 -1
      JUMP loop
