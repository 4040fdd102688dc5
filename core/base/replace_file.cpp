#include "core/base/replace_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <QSaveFile>

#include <thread>

namespace pupil {

void replaceFile(const QString& path, const std::function<void(const Append&)>& write) {
    using namespace std::chrono_literals;
    for (auto pause = 10ms;; pause *= 2) {
        QSaveFile file(path);
        if (file.open(QIODevice::WriteOnly)) {
            write([&](QByteArrayView part) {
                // A write that the disk cuts short is no error to Qt, but the next one is.
                for (qint64 written = 0; !part.isEmpty(); part.slice(written)) {
                    written = file.write(part.data(), part.size());
                    if (written <= 0) {
                        throwWriteError(file);
                    }
                }
            });
            if (file.commit()) {
                return;
            }
        }
        if (file.error() != QFileDevice::RenameError) {
            throwWriteError(file);
        }
        if (pause > 1s) {
            throw Error(fill(tr("The file cannot be replaced (%1)."), file.errorString()),
                        tr("Close it in any program that has it open, or choose another name."),
                        Error::Kind::Disk)
                .about(path);
        }
        std::this_thread::sleep_for(pause);
    }
}

} // namespace pupil
