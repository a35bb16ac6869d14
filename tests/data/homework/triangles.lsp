      ALLOCATE 2
loop: INCREMENT -1
      ADD -1 -2 -2
      OUTPUT -2
      JUMP loop
