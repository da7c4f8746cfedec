// A 74HC595: an 8-bit shift register with an output latch and three-state outputs.
module hc595 (
    input  logic       ser,
    input  logic       srclk,
    input  logic       srclr_n,
    input  logic       rclk,
    input  logic       oe_n,
    output logic [7:0] q,
    output logic       q_oe,
    output logic       qh
);

  logic [7:0] shifted;

  always_ff @(posedge srclk or negedge srclr_n) begin
    if (!srclr_n) shifted <= '0;
    else shifted <= {shifted[6:0], ser};
  end

  always_ff @(posedge rclk) q <= shifted;

  assign q_oe = !oe_n;
  assign qh = shifted[7];

endmodule
