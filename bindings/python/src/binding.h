/*
 * What every file of cubby._native includes first. The extension only forwards calls: text arrives
 * as bytes and time as milliseconds, and the Python package provides the interface that users see.
 */
#ifndef BINDING_H
#define BINDING_H

#define Py_LIMITED_API 0x030a0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <cubby.h>

#endif
