#ifndef SINEW_BASE_TOKEN_KEY_FORMS_H_
#define SINEW_BASE_TOKEN_KEY_FORMS_H_

#include <optional>
#include <string>

namespace sinew {

// The form's name, such as "JWK", if a file holds a key or certificate in any form but plain PEM.
// Such a file must never serve as a secret: whoever has the public key could sign with it.
std::optional<std::string> FindForeignKeyForm(const std::string& bytes);

}  // namespace sinew

#endif  // SINEW_BASE_TOKEN_KEY_FORMS_H_
