/* TLS on a connection. It needs OpenSSL, so it is built only when it is asked for. */
#include "load.h"

#ifdef WITH_TLS
#include <openssl/ssl.h>

/* After the handshake, writes go straight to the socket and reads come from memory. */
void start_tls(Connection *connection) {
    static SSL_CTX *context;
    if (!context) {
        context = SSL_CTX_new(TLS_client_method());
        /* The quickest key exchange. Handshakes are not measured, but thousands are waited for. */
        SSL_CTX_set1_groups_list(context, "X25519:P-256:P-384");
    }
    SSL *tls = connection->tls = SSL_new(context);
    SSL_set_fd(tls, connection->socket);
    if (SSL_connect(tls) != 1) fail("no TLS on connection %d", connection->index);
    SSL_set0_rbio(tls, BIO_new(BIO_s_mem()));
}

long send_tls(Connection *connection, const void *bytes, size_t size) {
    return SSL_write(connection->tls, bytes, size);
}

void decrypt(Connection *connection, const void *bytes, size_t size) {
    static uint8_t plain[1 << 14];
    BIO_write(SSL_get_rbio(connection->tls), bytes, size);
    for (int got; (got = SSL_read(connection->tls, plain, sizeof plain)) > 0;)
        append(&connection->in, plain, got);
}
#else
void start_tls(Connection *connection) { fail("built without TLS"); }
long send_tls(Connection *connection, const void *bytes, size_t size) { return -1; }
void decrypt(Connection *connection, const void *bytes, size_t size) {}
#endif
