mod claims;
mod layout;
mod results;
mod tables;
