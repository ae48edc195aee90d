// Command serve runs the mock API on loopback, until it is stopped. Run it from the project's folder.
package main

import (
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"terraform-provider-template/internal/mock"
)

func main() {
	port := flag.Int("port", 0, "the port to listen on; any free one by default")
	flag.Parse()
	log.SetFlags(0)

	handler, err := mock.NewReloading("internal/provider/testdata")
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("http://%s\n", listener.Addr())
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	log.Fatal(server.Serve(listener))
}
