/* Operations that give a report: status, diagnosis and cleaning. */
#include "call.h"
#include "handle.h"
#include "operations.h"
#include "values.h"

static void end_report(void *object)
{
    cubby_report *report = object;

    cubby_report_free(&report);
}

static const struct kind report_kind = {'m', "report", end_report, false};

static int root_status(struct call *call)
{
    cubby_report *report = NULL;
    int result = cubby_root_status(OBJECT(0), &report, ERROR);

    return store_object(call, result, report);
}

static int root_diagnose(struct call *call)
{
    cubby_report *report = NULL;
    int result = cubby_root_diagnose(TEXT(0), OBJECT(1), &report, ERROR);

    return store_object(call, result, report);
}

static int root_clean(struct call *call)
{
    cubby_report *report = NULL;
    int result = cubby_root_clean(OBJECT(0), FLAGS(1), &report, ERROR);

    return store_object(call, result, report);
}

static napi_value new_holders(napi_env env, const cubby_item *item)
{
    napi_value array = new_array(env);

    for (uint32_t i = 0; i < item->holder_count; i++) {
        if (!set_element(env, array, i, new_number(env, item->holders[i])))
            return NULL;
    }
    return array;
}

static napi_value new_run(napi_env env, const cubby_run *run)
{
    napi_value value = new_object(env);
    bool done = set_field(env, value, "pid", new_number(env, run->pid)) &&
                set_field(env, value, "version", new_string(env, run->version)) &&
                set_field(env, value, "key", new_string(env, run->key)) &&
                set_field(env, value, "started", new_string(env, run->started)) &&
                set_field(env, value, "ended", new_string(env, run->ended)) &&
                set_field(env, value, "exitStatus", new_number(env, run->exit_status));

    return done ? value : NULL;
}

static napi_value new_item(napi_env env, const cubby_item *item, const cubby_run *run)
{
    napi_value value = new_object(env);
    bool done = set_field(env, value, "kind", new_string(env, item->kind)) &&
                set_field(env, value, "name", new_string(env, item->name)) &&
                set_field(env, value, "state", new_string(env, item->state)) &&
                set_field(env, value, "path", new_string(env, item->path)) &&
                set_field(env, value, "detail", new_string(env, item->detail)) &&
                set_field(env, value, "holders", new_holders(env, item)) &&
                set_field(env, value, "errno", new_number(env, item->error)) &&
                (run == NULL || set_field(env, value, "run", new_run(env, run)));

    return done ? value : NULL;
}

static napi_value report_to_js(napi_env env, struct call *call)
{
    napi_value array = new_array(env);
    const cubby_item *item;

    for (uint32_t i = 0; (item = cubby_report_next(call->out.object)) != NULL; i++) {
        if (!set_element(env, array, i, new_item(env, item, cubby_report_run(call->out.object))))
            return NULL;
    }
    return array;
}

const struct operation report_operations[] = {
    {"rootStatus", "r", root_status, report_to_js, &report_kind},
    {"rootDiagnose", "so", root_diagnose, report_to_js, &report_kind},
    {"rootClean", "rn", root_clean, report_to_js, &report_kind},
    {0},
};
