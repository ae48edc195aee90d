// Serves library.json at /v3/api-docs, with Spring Boot 3.5, spring-data-commons and springdoc 2.8.
package library;

import java.time.LocalDateTime;
import java.util.Map;
import java.util.Set;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.*;

@SpringBootApplication
@RestController
@RequestMapping("/api")
public class Library {
  public record Book(Long id, Long version, String title, Set<String> genres, LocalDateTime dueAt, LocalDateTime createdAt) {}

  public record Shelf(Long id, String label, Map<String, Integer> capacity) {}

  @PostMapping("/books") Book createBook(@RequestBody Book book) { return book; }
  @GetMapping("/books") Page<Book> listBooks(Pageable pageable) { return Page.empty(); }
  @GetMapping("/books/{id}") Book getBook(@PathVariable("id") Long id) { return null; }
  @PutMapping("/books/{id}") Book updateBook(@PathVariable("id") Long id, @RequestBody Book book) { return book; }
  @DeleteMapping("/books/{id}") void deleteBook(@PathVariable("id") Long id) {}

  // A wildcard leaves the responses untyped.
  @PostMapping("/shelves") ResponseEntity<?> createShelf(@RequestBody Shelf shelf) { return null; }
  @GetMapping("/shelves/{id}") ResponseEntity<?> getShelf(@PathVariable("id") Long id) { return null; }
  @PutMapping("/shelves/{id}") ResponseEntity<?> updateShelf(@PathVariable("id") Long id, @RequestBody Shelf shelf) { return null; }
  @DeleteMapping("/shelves/{id}") ResponseEntity<Void> deleteShelf(@PathVariable("id") Long id) { return null; }

  public static void main(String[] args) {
    SpringApplication.run(Library.class, args);
  }
}
