.format 1
.primitives output
.work_tape 1
.weight_count 100
.max_steps 1048576
.task position
.examples sums

# The jump lands on an operand,
# which then runs as OUTPUT -1.
ALLOCATE 1
GET_INPUT 1 -1
INCREMENT -1
JUMP 3
