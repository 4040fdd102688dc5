#pragma once

#include <QJsonObject>
#include <QProcess>

#include <optional>

namespace pupil {

/// Of pupil-cli, MPI's launcher and the modules. Unless it is set, that of the running program.
[[nodiscard]] QString programFolder();
void setProgramFolder(const QString& folder); ///< Before any job begins.
[[nodiscard]] QString commandLineProgram();

/// Another process, which answers with one JSON object on each line. It is killed with this object.
class Child {
public:
    /// The program, then its arguments. Throws an Error if it cannot be started.
    explicit Child(const QStringList& command);
    ~Child();

    /// Waits a tenth of a second at most. Lines that are not JSON are passed over.
    [[nodiscard]] std::optional<QJsonObject> next();
    [[nodiscard]] bool hasEnded() const; ///< And has nothing left to be read.
    void tell(const QByteArray& line);
    void dismiss();                          ///< Closes its input, and gives it a few seconds to end.
    [[nodiscard]] QString lastWords() const; ///< The last line of its stderr.

private:
    QProcess m_process;
    QByteArray m_errors;
};

/// The child's side: prints one line for next().
void answerParent(const QJsonObject& line);

} // namespace pupil
