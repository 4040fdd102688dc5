// PyTorch's own builds of LibTorch hold Intel's and NVIDIA's libraries, which may not be handed out with GPL
// code. So a package that needs one fetches it when it is installed: pupil-get-libtorch [ZIP].

#include "core/base/archive.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/hub/remote_file.h"

#include <QCoreApplication>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace pupil;

namespace {

/// The package's own libraries stay, and none arrives unless it is whole.
void unpackLibraries(const QString& zip, const QDir& folder, Job& job) {
    static const QRegularExpression library(R"(^libtorch/lib/([^/]+\.(so[.\d]*|dll))$)");
    const QTemporaryDir scratch(folder.filePath(".unpacking-XXXXXX"));
    const Archive archive(zip, Archive::Format::Zip);
    archive.forEachFile([&](const Archive::Entry& entry) {
        job.report(tr("Unpacking"), archive.position(), QFileInfo(zip).size());
        if (const QString name = library.match(entry.path).captured(1);
            !name.isEmpty() && !folder.exists(name)) {
            archive.extract(entry, scratch.filePath(name));
            if (QFile file(scratch.filePath(name)); !file.rename(folder.filePath(name))) {
                throwWriteError(file);
            }
        }
    });
}

void install(const QString& given, Job& job) {
    const QDir programs(QCoreApplication::applicationDirPath());
    const QJsonObject wanted = readJson(programs.filePath("libtorch.json"), 1 << 16);
    const QDir folder(programs.filePath(wanted["folder"].toString()));
    if (!QTemporaryDir(folder.filePath(".trial-XXXXXX")).isValid()) {
        throw Error(tr("The folder cannot be written to."), tr("Run this as the user who installed Pupil."),
                    Error::Kind::Disk)
            .about(folder.path());
    }
    const RemoteFile remote{.url = wanted["url"].toString(), .bytes = wanted["bytes"].toInteger()};
    const QString fetched = folder.filePath("libtorch.zip.part");
    const QString zip = given.isEmpty() ? fetched : given;
    if (given.isEmpty()) {
        fetchFile(remote, fetched, job);
    }
    if (!hasChecksum(zip, wanted["sha256"].toString().toLatin1())) {
        removeFetched(fetched);
        throw Error(tr("This is not the LibTorch that Pupil was built with."),
                    fill(tr("Download %1, and give this program its path."), remote.url.toString()),
                    Error::Kind::Mismatch)
            .about(zip);
    }
    unpackLibraries(zip, folder, job);
    removeFetched(fetched);
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    QTextStream out(stdout);
    out << tr("Pupil needs LibTorch. It holds libraries of Intel and NVIDIA, under their own licences.")
        << Qt::endl;
    QString shown;
    Job job([&](const Progress& progress) {
        const QString line =
            fill("%1: %2%", progress.stage, 20 * progress.done / std::max<qint64>(1, progress.total) * 5);
        if (std::exchange(shown, line) != line) {
            out << line << Qt::endl;
        }
    });
    install(QCoreApplication::arguments().value(1), job);
    out << tr("Pupil is ready.") << Qt::endl;
    return EXIT_SUCCESS;
} catch (const std::exception&) {
    QTextStream(stderr) << currentError().message() << Qt::endl;
    return EXIT_FAILURE;
}
