resource "stockroom_warehouse" "main" {
  code = "O'Hare (2/B)"
  city = "Chicago"
}

resource "stockroom_warehouse_bin" "bolts" {
  warehouse_code = stockroom_warehouse.main.code
  label          = "Bolts"
}

resource "stockroom_price" "bolt" {
  sku   = "6',M8"
  year  = 2030
  cents = 40
}
