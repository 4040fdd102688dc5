#include "core/base/error.h"

#include "core/base/text.h"

#include <QDir>

#include <utility>

namespace pupil {
namespace {

/// LibTorch follows its first line with a stack trace.
QString firstLineOf(const std::exception& error) {
    const QString line = QString::fromUtf8(error.what()).section(u'\n', 0, 0);
    return line.endsWith(u'.') ? line.chopped(1) : line;
}

} // namespace

Error::Error(QString cause, QString remedy, Kind kind)
    : m_cause(std::move(cause)), m_remedy(std::move(remedy)), m_kind(kind), m_what(message().toUtf8()) {}

Error Error::about(const QString& file) const {
    Error copy = *this;
    copy.m_file = QDir::toNativeSeparators(file);
    copy.m_what = copy.message().toUtf8();
    return copy;
}

const char* Error::kindKey() const {
    constexpr std::array keys{
        "invalid",    "missing",         "damaged",  "unsupported", "newer-format",    "ambiguous",
        "over-limit", "too-little-data", "mismatch", "changed",     "would-overwrite", "in-use",
        "disk",       "network",         "memory",   "device",      "diverged",        "failure"};
    static_assert(keys.size() == static_cast<size_t>(Kind::Failure) + 1);
    return keys.at(static_cast<size_t>(m_kind));
}

QString Error::reason() const {
    return m_remedy.isEmpty() ? m_cause : m_cause + u' ' + m_remedy;
}

QString Error::message() const {
    return m_file.isEmpty() ? reason() : m_file + u": " + reason();
}

Error currentError() {
    try {
        throw;
    } catch (const Error& error) {
        return error;
    } catch (const std::exception& error) {
        if (ranOutOfMemory()) {
            return {tr("There is not enough memory."),
                    tr("Close other programs, or choose a smaller model or image size."),
                    Error::Kind::Memory};
        }
        return {fill(tr("A library reported: %1."), firstLineOf(error)),
                tr("Try again on the CPU, and report this if it happens there too."), Error::Kind::Failure};
    }
}

bool ranOutOfMemory() {
    try {
        throw;
    } catch (const Error&) {
        return false;
    } catch (const std::bad_alloc&) {
        return true;
    } catch (const std::exception& error) {
        const QString line = firstLineOf(error);
        return line.contains(u"out of memory") || line.contains(u"allocate") ||
               line.contains(u"ALLOC_FAILED");
    }
}

} // namespace pupil
