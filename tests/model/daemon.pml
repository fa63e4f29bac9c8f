/*
 * A started server's life, after lib/daemon. The name's lock is one variable here, since lock.pml
 * checks it. Version 1 runs at first. Two clients want version 2, or with MIXED one takes any.
 */

/* Each switch is on if it is in the verifier's environment. */
hidden byte ACTIVATE, KILLS, MIXED, STOPS;
/* Each of these takes one guard out. */
hidden byte NO_CONFIRMING, NO_DRAIN, NO_HIDING, NO_PATIENCE, NO_QUEUE_WAIT, NO_RESTART,
    NO_RESUMING, NO_SECOND_TEST, NO_STANDBY, NO_SWEEP, NO_TOKEN;
#define READ(name) c_code { name = getenv(#name) != NULL; }

#define REQUIRE(property, condition) property = (condition); assert(property)
hidden byte one_server, no_client_lost, right_version, replaced_once, never_wedged, stop_frees;

#define CLIENTS 2
#define TOKENS 8
#define ME (1 << me)

/* A token is the number of a supervisor. 0 stands for none. */
byte tokens, lock, record, named;
typedef Life {
    byte version;
    byte queue; /* a bit for each client */
    bit listens, server, worker, crashed, is_asked, has_term
};
Life life[TOKENS];
#define my life[token]

byte running;           /* servers and workers, of all supervisors */
byte answered, finished; /* a bit for each client */
bit has_seen_a_kill, has_started_any;
byte idle_exits = 1, crashes = 1, kills = 1;

inline bind()
{
    named = token;
    my.listens = true
}

inline close_listener()
{
    my.listens = false;
    my.queue = 0
}

inline accept()
{
    answered = answered | my.queue;
    my.queue = 0
}

proctype Server(byte token)
{
    if
    :: atomic { !ACTIVATE -> bind() }
    :: else
    fi;
end:
    do
    :: atomic { my.queue != 0 -> accept() }
    :: atomic { idle_exits > 0 && my.queue == 0 -> idle_exits-- }; break
    :: my.has_term -> break
    :: atomic { KILLS && crashes > 0 -> crashes--; my.crashed = true; has_seen_a_kill = true };
       goto exit
    od;
    if
    :: !ACTIVATE ->
        /* cubby_server_drain: unlink, refuse whoever is on the way in, and serve the queue. */
        named = (named == token -> 0 : named);
        my.listens = false;
        atomic {
            if
            :: !NO_DRAIN -> accept()
            :: else
            fi;
            close_listener()
        }
    :: else
    fi;
exit:
    atomic { my.server = false; running--; token = 0 }
}

inline begin_stop()
{
    stopping = true;
    named = (ACTIVATE -> 0 : named)
}

proctype Supervisor(byte token)
{
    bit stopping;

start:
    atomic {
        REQUIRE(one_server, running == 0);
        record = token;
        my.server = true;
        my.worker = KILLS;
        my.has_term = false;
        running = 1 + my.worker;
        run Server(token)
    };
end:
    do
    :: atomic { my.is_asked && !stopping -> begin_stop() }
    :: atomic {
        stopping && !my.has_term && (!ACTIVATE || my.queue == 0 || NO_QUEUE_WAIT) ->
        my.has_term = true
       }
    :: !my.server -> break
    :: atomic {
        /* The standby knows only what is on disk. A client that still waits asks it again. */
        KILLS && kills > 0 ->
        kills--;
        if
        :: NO_STANDBY -> lock = 0; has_seen_a_kill = true; goto exit
        :: else -> stopping = ACTIVATE && named == 0 && !NO_RESUMING; my.is_asked = false
        fi
       }
    od;
    atomic {
        /* Ending the process group closes a socket that only the worker still had. */
        if
        :: !NO_SWEEP ->
            running = running - my.worker;
            my.worker = false;
            if
            :: !ACTIVATE -> close_listener()
            :: else
            fi
        :: else
        fi
    };
    if
    :: ACTIVATE && !my.crashed && !NO_RESTART && !(stopping && NO_QUEUE_WAIT) ->
        if
        :: my.queue != 0 -> goto start
        :: else
        fi;
        named = (NO_HIDING -> named : 0);
        if
        :: my.queue != 0 -> named = (stopping -> 0 : token); goto start
        :: else
        fi
    :: else
    fi;
    named = (NO_SWEEP && my.worker -> named : 0);
    atomic {
        if
        :: ACTIVATE -> close_listener()
        :: else
        fi
    };
    record = 0;
    atomic {
        lock = 0;
        my.is_asked = false;
        my.has_term = false;
        my.crashed = false;
exit:
        token = 0;
        stopping = false
    }
}

inline start_supervisor(its_version)
{
    tokens++;
    token = tokens;
    lock = token;
    my.version = its_version;
    if
    :: ACTIVATE -> bind()
    :: else
    fi;
    run Supervisor(token)
}

#define IS_OTHER_VERSION (wanted != 0 && record != 0 && life[record].version != wanted && lock == record)
#define CAN_CONNECT (named != 0 && life[named].listens)

/* Each way on has a guard, so a client that could only wait for ever is seen to be stuck. */
proctype Client(byte me; byte wanted)
{
    byte token, seen;

again:
    if
    :: atomic { IS_OTHER_VERSION && !life[record].is_asked -> token = record };
       atomic {
        token = (NO_TOKEN -> lock : token);
        if
        :: token != 0 && token == lock ->
            REQUIRE(replaced_once, my.version != wanted);
            my.is_asked = true
        :: else
        fi;
        token = 0
       };
       goto again
    :: atomic {
        lock == 0 && !CAN_CONNECT ->
        /* Without a clock, a start and its eviction could alternate for ever. Once is enough. */
        start_supervisor((wanted == 0 && !has_started_any -> 0 : 2));
        has_started_any = has_started_any || wanted == 0;
        if
        :: ACTIVATE -> my.queue = ME; goto connected
        :: else -> token = 0; goto again
        fi
       }
    :: atomic {
        CAN_CONNECT && (wanted == 0 || (record != 0 && life[record].version == wanted)) ->
        seen = (wanted != 0 -> record : 0)
       }
    fi;

    /* connect(2) looks the name up, and only then joins the queue. */
    token = named;
    atomic {
        if
        :: token != 0 && my.listens -> my.queue = my.queue | ME
        :: else -> token = 0; seen = 0; goto again
        fi
    };
    atomic {
        if
        :: ACTIVATE && !NO_CONFIRMING && named != token -> goto hang_up
        :: else
        fi
    };
    atomic {
        if
        :: wanted != 0 && !NO_SECOND_TEST && lock != seen -> goto hang_up
        :: else
        fi
    };
connected:
    atomic {
        (my.queue & ME) == 0 ->
        REQUIRE(no_client_lost, (answered & ME) != 0 || has_seen_a_kill);
        REQUIRE(right_version, wanted == 0 || my.version == wanted);
        finished = finished | ME;
        token = 0;
        seen = 0;
        goto exit
    };
hang_up:
    atomic {
        my.queue = my.queue & ~ME;
        answered = answered & ~ME;
        token = 0;
        seen = 0;
        goto again
    };
exit:
    skip
}

bit is_stop_pending;

proctype Stopper()
{
    byte token;

end:
    atomic { record != 0 && lock == record -> token = record; is_stop_pending = true };
    do
    :: atomic { lock == token && !my.is_asked -> my.is_asked = true }
    :: atomic { KILLS && my.is_asked -> is_stop_pending = false; token = 0; break } /* it gives up */
    :: atomic {
        lock != token || (NO_PATIENCE && named != token) ->
        REQUIRE(stop_frees, !my.server && !my.worker);
        is_stop_pending = false;
        token = 0;
        break
       }
    od
}

init
{
    byte token;

    atomic {
        READ(ACTIVATE); READ(KILLS); READ(MIXED); READ(STOPS); READ(NO_CONFIRMING); READ(NO_DRAIN);
        READ(NO_HIDING); READ(NO_QUEUE_WAIT); READ(NO_RESTART); READ(NO_SECOND_TEST);
        READ(NO_STANDBY); READ(NO_SWEEP); READ(NO_TOKEN); READ(NO_PATIENCE); READ(NO_RESUMING);
        start_supervisor(1);
        /* With stops, the first client too may be one that evicts nobody. */
        if
        :: run Client(0, 2)
        :: STOPS && MIXED && ACTIVATE -> run Client(0, 0)
        fi;
        run Client(1, (MIXED -> 0 : 2));
        if
        :: STOPS -> run Stopper()
        :: else
        fi
    };
    timeout;
    REQUIRE(never_wedged, finished == (1 << CLIENTS) - 1 && !is_stop_pending)
}
