#include "core/base/files.h"
#include "core/task/registry.h"
#include "tests/support/suite.h"

#include <QDirListing>

using namespace pupil;

namespace {

/// What the architecture promises of the source.
class StructureTest : public QObject {
    Q_OBJECT
    QDir m_root{PUPIL_SOURCE_DIR};
    QMap<QString, QString> m_sources; ///< By path.

    /// The first group of each match in each file for which `isWrong` holds, as "path: group".
    [[nodiscard]] QStringList
    offences(const QString& pattern,
             const std::function<bool(const QString& path, const QString& found)>& isWrong) const {
        const QRegularExpression expression(pattern);
        QStringList wrong;
        int matches = 0;
        for (const auto& [path, text] : m_sources.asKeyValueRange()) {
            for (const QRegularExpressionMatch& match : expression.globalMatch(text)) {
                ++matches;
                if (isWrong(path, match.captured(1))) {
                    wrong << path + ": " + match.captured(1);
                }
            }
        }
        return matches > 0 ? wrong : QStringList{"Nothing matches " + pattern};
    }

    [[nodiscard]] QStringList foldersIn(const QString& path) const {
        return QDir(m_root.filePath(path)).entryList(QDir::Dirs | QDir::NoDotAndDotDot);
    }

    static bool isOfATask(const QString& path) {
        return path.section(u'/', 1, 1) == u"tasks";
    } ///< Or a registry.

private Q_SLOTS:
    void initTestCase() {
        for (const char* folder : {"core", "ui", "app"}) {
            for (const auto& file : QDirListing(m_root.filePath(folder), {"*.h", "*.cpp"},
                                                QDirListing::IteratorFlag::Recursive)) {
                m_sources[m_root.relativeFilePath(file.filePath())] =
                    QString::fromUtf8(readFile(file.filePath(), 1 << 20));
            }
        }
    }

    void aFolderOfTheCoreUsesOnlyThoseBeforeIt() {
        const QString list = QString::fromUtf8(readFile(m_root.filePath("core/CMakeLists.txt"), 1 << 20));
        const auto rank = [&](const QString& path) {
            const QString folder = path.contains(u"/kernels/") ? "kernels" : path.section(u'/', 1, 1);
            return path.startsWith(u"core/")
                       ? list.indexOf(QRegularExpression("\\(" + folder + "[ )]",
                                                         QRegularExpression::CaseInsensitiveOption))
                       : list.size() + (path.startsWith(u"app/") ? 1 : 0);
        };
        QCOMPARE(offences("#include \"((core|ui|app)/[^\"]+)",
                          [&](const QString& path, const QString& header) {
                              return rank(header) < 0 || rank(header) > rank(path);
                          }),
                 QStringList());
    }

    void everyTaskHasAFolderInTheCoreAndInTheWindow() {
        QSet<QString> kinds; // one class may serve two tasks
        for (const TaskDefinition* task : allTasks()) {
            kinds << typeid(*task).name();
        }
        QCOMPARE(foldersIn("core/tasks").size(), kinds.size());
        QCOMPARE(foldersIn("ui/tasks"), foldersIn("core/tasks"));
        for (const QString& task : foldersIn("core/tasks")) {
            for (const char* file :
                 {"core/tasks/%1/task.cpp", "core/tasks/%1/settings.h", "ui/tasks/%1/task_ui.cpp"}) {
                QVERIFY2(m_sources.contains(fill(file, task)), qPrintable(fill(file, task)));
            }
        }
    }

    void onlyTasksRegistriesAndATasksOwnCommandIncludeATask() {
        QCOMPARE(offences("#include \"(?:core|ui)/tasks/(\\w+)/",
                          [](const QString& path, const QString& task) {
                              return !isOfATask(path) && path != fill("app/cli/%1.cpp", task);
                          }),
                 QStringList());
    }

    void nothingElseComparesATasksKey() {
        QStringList keys;
        std::ranges::transform(allTasks(), std::back_inserter(keys), &TaskDefinition::key);
        const QString key = fill("u?\"(?:%1)\"", keys.join(u'|'));
        QCOMPARE(
            offences(
                fill("([=!]=\\s*%1|%1\\s*[=!]=|(?:taskNamed|findTask|withTask)\\([^;]*%1|\\w+Task::id)", key),
                [](const QString& path, const QString& /*found*/) { return !isOfATask(path); }),
            QStringList());
    }

    void noPageReachesEverything() {
        QCOMPARE(offences("\\b(Workbench)\\b",
                          [](const QString& path, const QString& /*found*/) {
                              return path.section(u'/', 0, -2) != u"ui/app" && !path.startsWith(u"app/");
                          }),
                 QStringList());
    }
};

PUPIL_SUITE(StructureTest);

} // namespace

#include "structure_test.moc"
