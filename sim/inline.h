/* Included before each compiled file, to speed up what mypyc generates. */
#include <Python.h>
#include <CPy.h>

/* setup.py puts this before functions that are not worth the time to optimise. */
#ifdef __clang__
#define COLD __attribute__((optnone))
#else
#define COLD __attribute__((optimize("O0")))
#endif

/* Errors and huge numbers are rare. Told so, the compiler moves their code out of the way. */
#define RARE(function) __typeof__(function) function __attribute__((cold))
RARE(CPy_AddTraceback);
RARE(CPy_AttributeError);
RARE(CPy_TypeErrorTraceback);
RARE(CPyTagged_Add_);
RARE(CPyTagged_DecRef);
RARE(CPyTagged_IncRef);
RARE(CPyTagged_IsEq_);
RARE(CPyTagged_IsLt_);
RARE(CPyTagged_Multiply_);
RARE(CPyTagged_Subtract_);

/* Every cast checks a type, and with single inheritance that needs no call into Python. */
static inline int affray_is_instance(PyObject *object, PyTypeObject *wanted) {
    PyTypeObject *type = Py_TYPE(object);
    for (PyTypeObject *base = type; base != NULL; base = base->tp_base) {
        if (base == wanted) return 1;
    }
    return PyType_IsSubtype(type, wanted);
}

#undef PyObject_TypeCheck
#define PyObject_TypeCheck(object, wanted) affray_is_instance((PyObject *)(object), (wanted))
