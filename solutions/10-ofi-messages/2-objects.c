/*
 * Stage 10.2: the objects. s->info holds what fi_getinfo found. Every rank calls each function.
 * The check sends messages through your endpoint in between.
 */
#include "lab.h"

/* Sets s->fabric, s->domain, s->av, s->cq and s->ep, and leaves the endpoint ready for use. */
void open_objects(rl_station *s)
{
    //> begin
    MUST(fi_fabric(s->info->fabric_attr, &s->fabric, NULL));
    MUST(fi_domain(s->fabric, s->info, &s->domain, NULL));

    struct fi_av_attr av_attr = {.type = FI_AV_TABLE};
    struct fi_cq_attr cq_attr = {.format = FI_CQ_FORMAT_TAGGED};
    MUST(fi_av_open(s->domain, &av_attr, &s->av, NULL));
    MUST(fi_cq_open(s->domain, &cq_attr, &s->cq, NULL));
    MUST(fi_endpoint(s->domain, s->info, &s->ep, NULL));

    /* The endpoint learns where to look up peers and where to report, and only then starts. */
    MUST(fi_ep_bind(s->ep, &s->av->fid, 0));
    MUST(fi_ep_bind(s->ep, &s->cq->fid, FI_TRANSMIT | FI_RECV));
    MUST(fi_enable(s->ep));
    //| /* Your code goes here. */
    //> end
}

/* Closes all five. The caller frees s->info. */
void close_objects(rl_station *s)
{
    //> begin
    /* Each goes before whatever it uses. */
    MUST(fi_close(&s->ep->fid));
    MUST(fi_close(&s->cq->fid));
    MUST(fi_close(&s->av->fid));
    MUST(fi_close(&s->domain->fid));
    MUST(fi_close(&s->fabric->fid));
    //| /* Your code goes here. */
    //> end
}
