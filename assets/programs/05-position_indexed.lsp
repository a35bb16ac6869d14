.format 1
.primitives indexed
.work_tape 1
.weight_count 100
.max_steps 1048576
.task position
.examples sums

# The counter is both the
# value and the weight number.
      ALLOCATE 1
loop: INCREMENT -1
      WRITE_WEIGHT -1 -1
      JUMP loop
