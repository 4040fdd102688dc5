#include "core/dataset/split.h"

#include <QRegularExpression>
#include <QSet>

namespace pupil {
namespace {

using SplitWord = std::pair<QStringView, Split>;

constexpr auto plainSplitWords = std::to_array<SplitWord>({{u"train", Split::Train},
                                                           {u"training", Split::Train},
                                                           {u"valid", Split::Valid},
                                                           {u"val", Split::Valid},
                                                           {u"validation", Split::Valid},
                                                           {u"test", Split::Test},
                                                           {u"testing", Split::Test}});
constexpr auto rarerSplitWords = std::to_array<SplitWord>({{u"trainval", Split::Train},
                                                           {u"validate", Split::Valid},
                                                           {u"dev", Split::Valid},
                                                           {u"eval", Split::Test},
                                                           {u"evaluation", Split::Test},
                                                           {u"holdout", Split::Test}});

std::optional<Split> splitAmong(const auto& words, QStringView word) {
    for (const auto& [name, split] : words) {
        if (word.size() == name.size() && word.compare(name, Qt::CaseInsensitive) == 0) {
            return split;
        }
    }
    return {};
}

struct SplitName {
    std::optional<Split> split;
    QString rest;            ///< The words that say something else, as "seg" does in seg_train.
    bool isOutright = false; ///< No class would be called so, as with test_set.
};

SplitName readSplitName(QStringView name) {
    static const QRegularExpression word(R"(\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\p{Lo}+)");
    static const QRegularExpression filler("((data)?sets?|data|images?|imgs?|pics|photos|files|split)$");
    static const QRegularExpression forPrediction("^(pred(ict(ions?)?)?|inference)$");
    static const QStringList idle{"to", "for", "single", "final", "new", "public", "private", "v"};
    SplitName result;
    for (const QRegularExpressionMatch& match : word.globalMatchView(name)) {
        const QString own = match.captured().toLower().remove(filler);
        const bool predicts = own.contains(forPrediction);
        const auto split = predicts ? Split::Test : splitAmong(plainSplitWords, own).or_else([&] {
            return splitAmong(rarerSplitWords, own);
        });
        result.isOutright = result.isOutright || predicts || own.size() < match.capturedLength();
        if (split) {
            result.split = std::min(*split, result.split.value_or(*split)); // train_val is for training
        } else if (!idle.contains(own)) {
            result.rest += own;
        }
    }
    return result;
}

QString parentFolderOf(const QString& path) {
    return path.left(path.lastIndexOf(u'/', -2) + 1);
}

class SplitFinder {
public:
    explicit SplitFinder(const QStringList& paths) : m_total(paths.size()) {
        for (const QString& path : paths) {
            ++m_direct[parentFolderOf(path)];
        }
        for (const auto& [folder, count] : m_direct.asKeyValueRange()) {
            for (QString path = folder; !path.isEmpty(); path = parentFolderOf(path)) {
                Node& node = m_nodes[path];
                node.images += count;
                node.depth = std::max(node.depth, folder.count(u'/'));
            }
        }
        for (const auto& [path, node] : m_nodes.asKeyValueRange()) {
            if (const SplitName name = readSplitName(path.section(u'/', -2, -2));
                name.split && node.images < m_total) {
                m_names[path] = name;
            }
        }
    }

    [[nodiscard]] SplitFolders find() const {
        SplitFolders found = agreeing(outermost());
        if (!areWhole(found, m_total)) {
            found = heldOutAlone();
        }
        for (QStringList waiting = found.keys(); !waiting.isEmpty();) {
            const QString outer = waiting.takeLast();
            const SplitFolders inner = nestedIn(outer, found[outer]);
            found.insert(inner);
            waiting += inner.keys();
        }
        return found;
    }

private:
    struct Node {
        qsizetype images = 0;
        qsizetype depth = 0; ///< The most folders in the path of one of them.
    };

    [[nodiscard]] Split splitOf(const QString& folder) const {
        return m_names[folder].split.value_or(Split::Train);
    }

    [[nodiscard]] QStringList outermost() const {
        QStringList folders;
        for (const QString& path : m_names.keys()) {
            if (folders.isEmpty() || !path.startsWith(folders.last())) {
                folders << path;
            }
        }
        return folders;
    }

    /// Those whose other words are none or are shared with another split, and what lies beside a training
    /// folder that has classes in it.
    [[nodiscard]] SplitFolders agreeing(const QStringList& folders) const {
        QHash<QString, QSet<Split>> splitsByRest;
        QSet<QString> besideTraining;
        for (const QString& path : folders) {
            splitsByRest[m_names[path].rest] << splitOf(path);
            if (splitOf(path) == Split::Train && m_nodes[path].depth > path.count(u'/')) {
                besideTraining << parentFolderOf(path);
            }
        }
        SplitFolders found;
        for (const QString& path : folders) {
            if (const QString rest = m_names[path].rest; rest.isEmpty() || splitsByRest[rest].size() > 1 ||
                                                         besideTraining.contains(parentFolderOf(path))) {
                found[path] = splitOf(path);
            }
        }
        return found;
    }

    /// Whether they are a training part and another, with most of so many images.
    [[nodiscard]] bool areWhole(const SplitFolders& folders, qsizetype total) const {
        qsizetype training = 0;
        qsizetype heldOut = 0;
        for (const auto& [path, split] : folders.asKeyValueRange()) {
            (split == Split::Train ? training : heldOut) += m_nodes[path].images;
        }
        return training > 0 && heldOut > 0 && 2 * (training + heldOut) > total;
    }

    /// With no training folder, "test" is a class if it lies like one, as it may beside "control".
    [[nodiscard]] SplitFolders heldOutAlone() const {
        SplitFolders found;
        for (const QString& path : outermost()) {
            if (splitOf(path) != Split::Train && m_names[path].rest.isEmpty()) {
                found[path] = splitOf(path);
            }
        }
        QSet<qsizetype> depthsOfClasses;
        bool hasOthers = false;
        for (const QString& folder : found.isEmpty() ? QStringList() : m_direct.keys()) {
            if (const auto own = splitFolderOf(folder, found); !own || own->split == Split::Train) {
                hasOthers = true;
                depthsOfClasses << (isContainer(folder.section(u'/', -2, -2)) ? -1 : folder.count(u'/'));
            }
        }
        found.removeIf([&](const auto& entry) {
            return !hasOthers ||
                   (!m_names[entry.key()].isOutright && depthsOfClasses.contains(m_nodes[entry.key()].depth));
        });
        return found;
    }

    /// As in seg_train/seg_train, or in a training folder that is split again.
    [[nodiscard]] SplitFolders nestedIn(const QString& outer, Split split) const {
        QStringList children;
        for (auto name = m_names.upperBound(outer); name != m_names.cend() && name.key().startsWith(outer);
             ++name) {
            if (parentFolderOf(name.key()) == outer) {
                children << name.key();
            }
        }
        const qsizetype images = m_nodes[outer].images;
        if (children.size() == 1 && m_nodes[children.first()].images == images &&
            splitOf(children.first()) == split) {
            return {{children.first(), split}};
        }
        const SplitFolders inner = agreeing(children);
        return split == Split::Train && areWhole(inner, images) ? inner : SplitFolders();
    }

    qsizetype m_total;
    QHash<QString, qsizetype> m_direct; ///< The images that lie directly in each folder.
    QHash<QString, Node> m_nodes;
    QMap<QString, SplitName> m_names;
};

} // namespace

std::optional<Split> splitNamed(QStringView name) {
    return readSplitName(name).split;
}

std::optional<SplitFolder> splitFolderOf(const QString& path, const SplitFolders& known) {
    std::optional<SplitFolder> plain;
    std::optional<SplitFolder> found;
    for (qsizetype start = 0, end = path.indexOf(u'/'); end >= 0;
         start = end + 1, end = path.indexOf(u'/', start)) {
        if (const auto own = known.isEmpty()
                                 ? known.cend()
                                 : known.constFind(QString::fromRawData(path.constData(), end + 1));
            own != known.cend()) {
            found = {.split = *own, .start = found ? found->start : start, .end = end};
        } else if (const auto split =
                       splitAmong(plainSplitWords, QStringView(path).sliced(start, end - start));
                   split && !plain) {
            plain = {.split = *split, .start = start, .end = end};
        }
    }
    return found ? found : plain;
}

SplitFolders findSplitFolders(const QStringList& paths) {
    return SplitFinder(paths).find();
}

bool isContainer(QStringView name) {
    static const QStringList names{"images",     "image",     "imgs",    "img",  "jpegimages",
                                   "jpg",        "jpeg",      "png",     "data", "dataset",
                                   "unlabelled", "unlabeled", "unsorted"};
    return names.contains(name, Qt::CaseInsensitive);
}

} // namespace pupil
