/*
 * What every file of cubby._native includes first. The extension only forwards calls: text arrives
 * as bytes and time as milliseconds, and the Python package provides the interface that users see.
 */
#ifndef BINDING_H
#define BINDING_H

#define Py_LIMITED_API 0x030a0000
#include <Python.h>

#include <cubby.h>

/*
 * One build must run on every Python from 3.10 on, whichever's headers it saw. These macros compile
 * in their own version's rules for counting references: 3.12's Py_RETURN_NONE adds none, and so
 * frees None on 3.11. Call the interpreter's functions instead: Py_NewRef, Py_XNewRef, Py_DecRef.
 *
 * For the same reason no format has a '#'. From 3.13 the headers ignore PY_SSIZE_T_CLEAN, without
 * which earlier interpreters refuse such a format.
 */
#undef Py_NewRef
#undef Py_XNewRef
#undef Py_INCREF
#undef Py_XINCREF
#undef Py_DECREF
#undef Py_XDECREF
#undef Py_CLEAR
#undef Py_SETREF
#undef Py_XSETREF
#undef Py_REFCNT
#undef Py_SET_REFCNT
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED
#undef Py_RETURN_RICHCOMPARE
#pragma GCC poison Py_INCREF Py_XINCREF Py_DECREF Py_XDECREF Py_CLEAR Py_SETREF Py_XSETREF
#pragma GCC poison Py_REFCNT Py_SET_REFCNT Py_RETURN_NONE Py_RETURN_TRUE Py_RETURN_FALSE
#pragma GCC poison Py_RETURN_NOTIMPLEMENTED Py_RETURN_RICHCOMPARE PY_SSIZE_T_CLEAN

#endif
