#include "core/dataset/split.h"

namespace pupil {

std::optional<SplitFolder> splitFolderOf(const QString& path) {
    static constexpr auto names = std::to_array<std::pair<QStringView, Split>>({{u"train", Split::Train},
                                                                                {u"training", Split::Train},
                                                                                {u"valid", Split::Valid},
                                                                                {u"val", Split::Valid},
                                                                                {u"validation", Split::Valid},
                                                                                {u"test", Split::Test},
                                                                                {u"testing", Split::Test}});
    for (qsizetype start = 0, end = path.indexOf(u'/'); end >= 0;
         start = end + 1, end = path.indexOf(u'/', start)) {
        const QStringView folder = QStringView(path).sliced(start, end - start);
        for (const auto& [name, split] : names) {
            if (folder.size() == name.size() && folder.compare(name, Qt::CaseInsensitive) == 0) {
                return SplitFolder{.split = split, .start = start};
            }
        }
    }
    return {};
}

bool hasSplitFolders(const QList<ScannedPicture>& pictures) {
    qsizetype training = 0;
    qsizetype heldOut = 0;
    for (const ScannedPicture& picture : pictures) {
        if (const auto folder = splitFolderOf(picture.path)) {
            ++(folder->split == Split::Train ? training : heldOut);
        }
    }
    return training > 0 && heldOut > 0 && 2 * (training + heldOut) > pictures.size();
}

} // namespace pupil
