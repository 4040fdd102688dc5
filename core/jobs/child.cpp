#include "core/jobs/child.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/platform/system.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QTextStream>

namespace pupil {

namespace {

QString chosenProgramFolder;

} // namespace

QString programFolder() {
    return chosenProgramFolder.isEmpty() ? QCoreApplication::applicationDirPath() : chosenProgramFolder;
}

void setProgramFolder(const QString& folder) {
    chosenProgramFolder = folder;
}

QString commandLineProgram() {
    return programFolder() + u'/' + programFileName("pupil-cli");
}

Child::Child(const QStringList& command) {
    m_process.start(command.first(), command.sliced(1));
    if (!m_process.waitForStarted(-1)) {
        throw Error(fill(tr("The program cannot be started (%1)."), m_process.errorString()),
                    tr("Install Pupil again."), Error::Kind::Failure)
            .about(command.first());
    }
}

Child::~Child() {
    m_process.kill();
    m_process.waitForFinished(1000);
}

std::optional<QJsonObject> Child::next() {
    if (!m_process.canReadLine()) {
        m_process.waitForReadyRead(100);
    }
    m_errors = (m_errors + m_process.readAllStandardError()).right(4096);
    const QJsonDocument line =
        m_process.canReadLine() ? QJsonDocument::fromJson(m_process.readLine()) : QJsonDocument();
    return line.isObject() ? std::optional(line.object()) : std::nullopt;
}

bool Child::hasEnded() const {
    return m_process.state() == QProcess::NotRunning && !m_process.canReadLine();
}

void Child::tell(const QByteArray& line) {
    m_process.write(line + '\n');
}

void Child::dismiss() {
    m_process.closeWriteChannel();
    m_process.waitForFinished(3000);
}

QString Child::lastWords() const {
    return QString::fromUtf8(m_errors).trimmed().section(u'\n', -1).simplified().left(300);
}

void answerParent(const QJsonObject& line) {
    QTextStream(stdout) << QJsonDocument(line).toJson(QJsonDocument::Compact) + '\n';
}

} // namespace pupil
