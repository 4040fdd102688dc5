#include "core/jobs/modules.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/jobs/child.h"

#include <QLibrary>

namespace pupil {

QFunctionPointer moduleFunction(const QString& module, const char* name, const QString& purpose) {
    QLibrary library(programFolder() + u'/' + module);
    const QFunctionPointer function = library.resolve(name);
    if (function == nullptr) {
        throw Error(fill(tr("%1 cannot be loaded (%2)."), purpose, library.errorString()),
                    tr("Install Pupil again."), Error::Kind::Failure);
    }
    return function;
}

} // namespace pupil
