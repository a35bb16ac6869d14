.format 1
.primitives indexed
.work_tape 1
.weight_count 100
.max_steps 1048576
.task position
.examples sums

# Weight 0 is the last one.
      ALLOCATE 1
loop: WRITE_WEIGHT -1 -1
      INCREMENT -1
      JUMP loop
