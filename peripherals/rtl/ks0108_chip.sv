// One KS0108 LCD column controller, after the Samsung KS0108B data sheet.
//
// The bus is sampled on clk_i, which need not be regular: elapsed_i says how much time each edge stands for.
// Not modelled: the row scan, and the ADC strap that mirrors the columns.
module ks0108_chip (
    input  logic        clk_i,
    input  logic [47:0] elapsed_i,
    input  logic [47:0] busy_time_i,       // In the unit of elapsed_i.
    input  logic        drop_when_busy_i,
    output logic [47:0] busy_left_o,

    input  logic        rst_ni,
    input  logic        e_i,
    input  logic        rs_i,
    input  logic        rw_i,
    input  logic [7:0]  db_i,
    output logic [7:0]  db_o,              // Valid while e_i and rw_i are high.

    // The panel's view of the chip, and the way to give it its power-on contents.
    input  logic [8:0]  scan_address_i,    // Page, then column.
    output logic [7:0]  scan_byte_o,
    output logic [23:0] scan_registers_o,  // On, start line, page, column, output register.
    input  logic        load_i,
    input  logic [7:0]  load_byte_i,
    input  logic [23:0] load_registers_i
);

  typedef struct packed {
    logic       on;
    logic [5:0] start_line;
    logic [2:0] page;
    logic [5:0] column;
    logic [7:0] fetched;
  } registers_t;

  logic [7:0] ram_q[512];
  registers_t registers_q, registers_d;
  logic [47:0] busy_left_q, busy_left_d;
  logic e_q;
  logic stores;

  always_comb begin
    registers_d = registers_q;
    busy_left_d = busy_left_q > elapsed_i ? busy_left_q - elapsed_i : '0;
    stores = 1'b0;

    if (!rst_ni) begin
      registers_d.on = 1'b0;
      registers_d.start_line = '0;
      busy_left_d = '0;
    end else if (e_q && !e_i && rw_i && rs_i) begin
      registers_d.fetched = ram_q[{registers_q.page, registers_q.column}];
      registers_d.column = registers_q.column + 6'd1;
      busy_left_d = busy_time_i;
    end else if (e_q && !e_i && !rw_i && !(drop_when_busy_i && busy_left_d != '0)) begin
      busy_left_d = busy_time_i;
      if (rs_i) begin
        stores = 1'b1;
        registers_d.column = registers_q.column + 6'd1;
      end else begin
        casez (db_i)
          8'b0011_111?: registers_d.on = db_i[0];
          8'b01??_????: registers_d.column = db_i[5:0];
          8'b1011_1???: registers_d.page = db_i[2:0];
          8'b11??_????: registers_d.start_line = db_i[5:0];
          default: ;
        endcase
      end
    end
  end

  always_ff @(posedge clk_i) begin
    e_q <= e_i;
    busy_left_q <= busy_left_d;
    registers_q <= load_i ? load_registers_i : registers_d;
    if (load_i) begin
      ram_q[scan_address_i] <= load_byte_i;
    end else if (stores) begin
      ram_q[{registers_q.page, registers_q.column}] <= db_i;
    end
  end

  assign db_o = rs_i ? registers_q.fetched : {busy_left_q != '0, 1'b0, !registers_q.on, !rst_ni, 4'b0000};
  assign busy_left_o = busy_left_q;
  assign scan_byte_o = ram_q[scan_address_i];
  assign scan_registers_o = registers_q;

endmodule
