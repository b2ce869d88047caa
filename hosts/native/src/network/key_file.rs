//! The file that holds a server's key pair. Clients pin its public key, so it is never replaced.

use std::fs;
use std::path::Path;

use moai_data::text::decode_lossy;
use moai_net::Identity;
use moai_script::create_secret_file;

pub(super) fn load_or_create(path: &Path) -> Result<Identity, String> {
    let name = path.display();
    if !path.exists() {
        create_secret_file(path, &Identity::generate().to_file_text())
            .map_err(|cause| format!("cannot save the server's key as '{name}': {cause}"))?;
    }
    let file = fs::read(path).map_err(|cause| format!("cannot read the server's key '{name}': {cause}"))?;
    let advice = "Restore it, or delete it to get a new key, which clients that pin the old one will refuse.";
    Identity::parse(&decode_lossy(&file))
        .map_err(|cause| format!("cannot use the server's key '{name}': {cause}\n{advice}"))
}
