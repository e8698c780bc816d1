//! A load tester that plays brickpong and checks what it is sent.
