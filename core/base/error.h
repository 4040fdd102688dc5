#pragma once

#include <QString>

#include <exception>

namespace pupil {

/// A failure told in the user's terms: which file, what is wrong with it and what to do.
class Error : public std::exception {
public:
    enum class Kind {
        // The user's files or settings.
        Invalid,     ///< A setting, a flag or a rule has a value that it cannot have.
        Missing,     ///< A file, a column, a class or the like is not there.
        Damaged,     ///< A file cannot be read as what it claims to be.
        Unsupported, ///< Pupil, or this task or model, does not do that.
        NewerFormat,
        Ambiguous,
        OverLimit,
        TooLittleData,
        Mismatch, ///< Two things that must go together do not.
        Changed,  ///< A file is not as it was.
        WouldOverwrite,
        InUse,
        // All from here on are no fault of the input.
        Disk,
        Network,
        Memory,
        Device,
        Diverged,
        Failure, ///< Of a library or of another process.
    };

    Error(QString cause, QString remedy, Kind kind = Kind::Invalid);

    [[nodiscard]] Error about(const QString& file) const;
    [[nodiscard]] Kind kind() const { return m_kind; }
    [[nodiscard]] const char* kindKey() const; ///< For JSON, as in "over-limit".
    [[nodiscard]] bool isAboutInput() const { return m_kind < Kind::Disk; }
    [[nodiscard]] const QString& file() const { return m_file; }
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
