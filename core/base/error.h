#pragma once

#include <QString>

#include <exception>

namespace pupil {

/// A failure told in the user's terms: which file, what is wrong with it and what to do.
class Error : public std::exception {
public:
    enum class Kind {
        Input,  ///< The user's files or settings.
        System, ///< The disk, the network, the device or the arithmetic.
    };

    Error(QString cause, QString remedy, Kind kind = Kind::Input);

    [[nodiscard]] Error about(const QString& file) const;
    [[nodiscard]] Kind kind() const { return m_kind; }
    [[nodiscard]] const QString& cause() const { return m_cause; }
    [[nodiscard]] QString reason() const;  ///< Cause and remedy.
    [[nodiscard]] QString message() const; ///< File, cause and remedy.
    [[nodiscard]] const char* what() const noexcept override { return m_what.constData(); }

private:
    QString m_file;
    QString m_cause;
    QString m_remedy;
    Kind m_kind;
    QByteArray m_what;
};

/// Inside a catch block: whatever was thrown, by Pupil or by a library, as an Error.
[[nodiscard]] Error currentError();
/// Inside a catch block: whether a library lacked memory, of any device.
[[nodiscard]] bool ranOutOfMemory();

} // namespace pupil
