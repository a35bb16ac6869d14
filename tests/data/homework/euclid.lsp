      ALLOCATE 2
      GET_INPUT 0 -1
      GET_INPUT 1 -2          # cell 6 holds 1
loop: JUMPLEQ -1 -2 less
      SUBTRACT -2 -1 -1
      JUMP loop
less: SUBTRACT -1 -2 -2
      JUMPLEQ 6 -2 loop
      OUTPUT -1
