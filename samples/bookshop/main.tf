resource "bookshop_author" "writer" {
  name = "Writer"
}

resource "bookshop_author" "helper" {
  name = "Helper"
}

resource "bookshop_book" "atlas" {
  title          = "Atlas"
  page_count     = 320
  author_id      = bookshop_author.writer.id
  editor_id      = bookshop_author.helper.id
  translator_ids = [bookshop_author.helper.id]
}

resource "bookshop_shelf" "maps" {
  label = "Maps"
}

resource "bookshop_shelf_book" "atlas" {
  shelf_id = bookshop_shelf.maps.id
  id       = bookshop_book.atlas.id
}
