/* What a modelled machine does for UCP and for sockets, beyond ucp_correct.c. For two ranks. */
#include "ucp_world.h"

#include <errno.h>
#include <netinet/in.h>
#include <poll.h>
#include <stdbool.h>
#include <sys/epoll.h>

static const struct sockaddr_in ANY_PORT = {.sin_family = AF_INET};

static struct sockaddr_in on_loopback(struct sockaddr_in address)
{
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
}

/* An hour passes in no time, and the sleeper wakes when the message comes. */
SCENARIO(wakeup_descriptor)
{
    begin(UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP);
    const double start = MPI_Wtime();
    int word = 7, descriptor, set = epoll_create1(0);
    struct epoll_event event = {.events = EPOLLIN};
    OK(ucp_worker_get_efd(worker, &descriptor));
    EXPECT(epoll_ctl(set, EPOLL_CTL_ADD, descriptor, &event) == 0);
    if (rank == 0) {
        sleep(3600);
        SEND(1, 0, word);
    } else {
        EXPECT(ucp_worker_progress(worker) == 0 && ucp_worker_arm(worker) == UCS_OK);
        EXPECT(epoll_wait(set, &event, 1, 2000) == 0 && (int)(MPI_Wtime() - start + 0.5) == 2);
        EXPECT(epoll_wait(set, &event, 1, -1) == 1 && (int)(MPI_Wtime() - start + 0.5) == 3600);
        EXPECT(ucp_worker_arm(worker) == UCS_ERR_BUSY && ucp_worker_progress(worker) > 0);
        EXPECT(ucp_tag_probe_nb(worker, 0, ALL_BITS, 0, &(ucp_tag_recv_info_t){0}) != NULL);
        RECEIVE(0, word);
    }
    close(set);
    end();
}

/* More than the kernel's buffers hold, and then the end of the stream. */
SCENARIO(blocking_sockets)
{
    static char data[8 << 20];
    struct sockaddr_in address = on_loopback(ANY_PORT);
    struct sockaddr *name = (struct sockaddr *)&address;
    const int own = socket(AF_INET, SOCK_STREAM, 0);
    if (rank == 0)
        EXPECT(bind(own, name, sizeof address) == 0 && listen(own, 1) == 0 &&
               getsockname(own, name, &(socklen_t){sizeof address}) == 0);
    MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, WORLD);
    if (rank == 0) {
        const int client = accept(own, NULL, NULL);
        EXPECT(poll(&(struct pollfd){client, POLLIN, 0}, 1, 100) == 0);
        EXPECT(recv(client, data, 1, MSG_DONTWAIT) == -1 && errno == EAGAIN);
        EXPECT(recv(client, data, sizeof data, MSG_WAITALL) == sizeof data);
        EXPECT(data[sizeof data - 1] == '!' && read(client, data, 1) == 0);
        close(client);
    } else {
        data[sizeof data - 1] = '!';
        EXPECT(connect(own, name, sizeof address) == 0 && sleep(1) == 0);
        EXPECT(write(own, data, sizeof data) == sizeof data && sleep(1) == 0);
    }
    close(own);
}

static void note_failure(void *noted, ucp_ep_h endpoint, ucs_status_t status)
{
    (void)endpoint;
    *(ucs_status_t *)noted = status;
}

static void note_request(ucp_conn_request_h request, void *noted)
{
    *(ucp_conn_request_h *)noted = request;
}

static ucs_status_t failure_of(const struct sockaddr_in *server)
{
    ucs_status_t status = UCS_OK;
    const ucp_ep_params_t params = {
        .field_mask = UCP_EP_PARAM_FIELD_SOCK_ADDR | UCP_EP_PARAM_FIELD_FLAGS |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE,
        .flags = UCP_EP_PARAMS_FLAGS_CLIENT_SERVER,
        .sockaddr = {(const struct sockaddr *)server, sizeof *server},
        .err_mode = UCP_ERR_HANDLING_MODE_PEER,
        .err_handler = {note_failure, &status}};
    ucp_ep_h endpoint;
    OK(ucp_ep_create(worker, &params, &endpoint));
    while (status == UCS_OK)
        ucp_worker_progress(worker);
    finish(ucp_ep_close_nbx(endpoint, &plain));
    return status;
}

/* A client is rejected, then accepted and dropped, and at last finds nobody there. */
SCENARIO(broken_connections)
{
    make_worker(UCP_FEATURE_STREAM);
    struct sockaddr_in address = on_loopback(ANY_PORT);
    ucp_listener_h listener;
    ucp_conn_request_h request = NULL;
    ucp_listener_attr_t bound = {.field_mask = UCP_LISTENER_ATTR_FIELD_SOCKADDR};
    const ucp_listener_params_t params = {.field_mask = UCP_LISTENER_PARAM_FIELD_SOCK_ADDR |
                                                        UCP_LISTENER_PARAM_FIELD_CONN_HANDLER,
                                          .sockaddr = {(struct sockaddr *)&address, sizeof address},
                                          .conn_handler = {note_request, &request}};
    OK(ucp_listener_create(worker, &params, &listener));
    OK(ucp_listener_query(listener, &bound));
    memcpy(&address, &bound.sockaddr, sizeof address);
    MPI_Bcast(&address, sizeof address, MPI_BYTE, 0, WORLD);
    for (int round = 0; rank == 0 && round < 2; round++, request = NULL) {
        while (request == NULL)
            ucp_worker_progress(worker);
        const ucp_ep_params_t client = {.field_mask = UCP_EP_PARAM_FIELD_CONN_REQUEST,
                                        .conn_request = request};
        ucp_ep_h accepted;
        OK(round == 0 ? ucp_listener_reject(listener, request)
                      : ucp_ep_create(worker, &client, &accepted));
        if (round == 1)
            OK(finish(ucp_ep_close_nbx(accepted, &plain)));
    }
    EXPECT(rank == 0 || failure_of(&address) == UCS_ERR_REJECTED);
    EXPECT(rank == 0 || failure_of(&address) == UCS_ERR_CONNECTION_RESET);
    ucp_listener_destroy(listener);
    BARRIER();
    EXPECT(rank == 0 || failure_of(&address) == UCS_ERR_NOT_CONNECTED);
    end();
}

/* The datatype's state is the buffer, of which it carries every second byte of eight. */
static void *start_packing(void *unused, const void *buffer, size_t count)
{
    (void)unused, (void)count;
    return (void *)buffer;
}

static size_t packed_size(void *buffer)
{
    (void)buffer;
    return 4;
}

static size_t pack(void *buffer, size_t offset, void *packed, size_t room)
{
    (void)room;
    *(char *)packed = ((char *)buffer)[2 * offset];
    return 1;
}

static ucs_status_t unpack(void *buffer, size_t offset, const void *packed, size_t length)
{
    for (size_t i = 0; i < length; i++)
        ((char *)buffer)[2 * (offset + i)] = ((const char *)packed)[i];
    return UCS_OK;
}

static void end_packing(void *buffer)
{
    (void)buffer;
}

SCENARIO(generic_datatype)
{
    const ucp_generic_dt_ops_t functions = {
        start_packing, (void *(*)(void *, void *, size_t))start_packing, packed_size, pack, unpack,
        end_packing};
    begin(UCP_FEATURE_TAG);
    ucp_request_param_t strided = {.op_attr_mask = UCP_OP_ATTR_FIELD_DATATYPE};
    char got[] = "--------";
    OK(ucp_dt_create_generic(&functions, NULL, &strided.datatype));
    OK(finish(ucp_tag_send_nbx(to[right], "abcdefgh", 1, 0, &strided)));
    OK(finish(ucp_tag_recv_nbx(worker, got, 1, 0, ALL_BITS, &strided)));
    EXPECT(strcmp(got, "a-c-e-g-") == 0);
    ucp_dt_destroy(strided.datatype);
    end();
}

SCENARIO(says_if_memory_is_shared)
{
    begin(EVERYTHING);
    struct region region = open_region(8, 0);
    void *pointer;
    const bool is_shared = ucp_rkey_ptr(region.key[right], region.at[right], &pointer) == UCS_OK;
    printf("direct pointer: %s\n", is_shared ? "yes" : "no");
    close_region(&region);
    end();
}
