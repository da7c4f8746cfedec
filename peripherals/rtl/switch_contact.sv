// One switch of the joystick, with its contact bounce. After a move, each edge of clk_i is a microsecond.
module switch_contact #(
    parameter int MostBounces = 32
) (
    input  logic        clk_i,
    input  logic        move_i,     // Goes to closed_i, and forgets the bounces that are left.
    input  logic        closed_i,
    input  logic        append_i,   // Adds a bounce at bounce_i microseconds after the move. No time passes.
    input  logic [31:0] bounce_i,
    output logic        closed_o,
    output logic        bouncing_o
);

  localparam int IndexBits = $clog2(MostBounces);

  logic [31:0] bounces_q[MostBounces];
  logic [IndexBits:0] count_q, next_q;
  logic [31:0] elapsed_q;

  assign bouncing_o = next_q != count_q;

  always_ff @(posedge clk_i) begin
    if (move_i) begin
      closed_o <= closed_i;
      count_q <= '0;
      next_q <= '0;
      elapsed_q <= '0;
    end else if (append_i) begin
      bounces_q[count_q[IndexBits-1:0]] <= bounce_i;
      count_q <= count_q + 1'b1;
    end else if (bouncing_o) begin
      elapsed_q <= elapsed_q + 32'd1;
      if (elapsed_q + 32'd1 >= bounces_q[next_q[IndexBits-1:0]]) begin
        closed_o <= !closed_o;
        next_q <= next_q + 1'b1;
      end
    end
  end

endmodule
