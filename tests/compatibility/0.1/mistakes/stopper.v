module stopper (
    input  tick,
    input  quit,
    output high
);
  assign high = 1'b1;
  always @(posedge tick) if (quit) $finish;
endmodule
